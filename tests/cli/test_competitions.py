from tests.support.needs import data_file


async def test_a_cup_from_its_real_list_to_a_decision_between_level_teams(shell, scorewire_server):
    fixtures = data_file("fixtures/world-cup-2018-fixtures.csv").read_bytes()
    entered = await scorewire_server.enter_fixtures(fixtures, competition="cup", sport="football")
    ids = {row.match.number: row.match.id for row in entered.rows}
    for line in data_file("fixtures/world-cup-2018-results.csv").read_text().splitlines()[1:49]:
        number, _, _, home, away, *_ = line.split(",")
        await scorewire_server.start_fixture(ids[int(number)])
        await scorewire_server.finish(ids[int(number)], score=(int(home), int(away)))
    assert (await scorewire_server.match(ids[54])).teams == ("Belgium", "Runner-up Group H")

    assert "Japan and Senegal level in Group H" in shell.output("competition", "questions")
    tables = shell.output("competition", "order", "cup", "japan", "senegal", "--group", "H")
    assert tables.splitlines()[-2].split() == ["3", "Senegal", "3", "1", "1", "1", "4:4", "4"]
    assert (await scorewire_server.match(ids[54])).teams == ("Belgium", "Japan")


async def test_settings_are_changed_and_reset(shell, scorewire_server):
    shell.output(
        "competition", "edit", "cup", "--name", "Spring Cup", "--points", "2, 1, 0", "--tiebreaks", "Wins"
    )
    assert "written as 3,1,0" in shell.refusal("competition", "edit", "cup", "--points", "3,1")[1]
    shell.output("competition", "edit", "cup", "--reset", "points")
    cup = await scorewire_server.competition("cup")
    assert (cup.name, cup.points, cup.tiebreaks) == ("Spring Cup", (3, 1, 0), ("wins",))
