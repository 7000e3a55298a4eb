import csv
import io
import json
import subprocess

from tests.support.calls import events, get, ok, send
from tests.support.process import SCOREWIRE
from tests.support.samples import SAMPLE_2


def test_the_csv_has_every_event_and_names_stay_text(shared, match_id):
    send(shared, match_id, *SAMPLE_2)
    ok(shared.http.patch(f"/api/matches/{match_id}", json={"teams": ['=HYPERLINK("x")', "Côte; d'Ivoire"]}))
    answer = shared.http.get(f"/api/matches/{match_id}/events.csv")
    assert answer.headers["content-disposition"] == f'attachment; filename="{match_id}-events.csv"'
    rows = list(csv.DictReader(io.StringIO(answer.content.decode("utf-8-sig"))))
    assert [[int(row["total1"]), int(row["total2"])] for row in rows] == [
        e["score"] for e in events(shared, match_id)
    ]
    assert {row["name"] for row in rows} == {'\'=HYPERLINK("x")', "Côte; d'Ivoire"}
    assert rows[-1]["clock"] == "\N{NO-BREAK SPACE}9:39"  # Bare, Excel would read it as hours.


def test_clean_reads_the_raw_items_to_the_same_verdicts(shared, match_id):
    awkward = ["a title", "", "781002 f0101f", "0x781002\n0xf0101f", "\x00" * 300, "é,0x1"]
    ok(shared.http.post(f"/api/matches/{match_id}/items", json={"items": awkward + SAMPLE_2}))
    download = shared.http.get(f"/api/matches/{match_id}/items.txt").content
    cleaned = json.loads(subprocess.check_output([*SCOREWIRE, "clean", "-", "--json"], input=download))
    assert cleaned["events"] == events(shared, match_id)
    audit = get(shared, f"/api/matches/{match_id}/items")["items"]
    assert [result["verdict"] for result in cleaned["results"]] == [result["verdict"] for result in audit]
