"""The tables of a SQLite store, as the steps from each format to the next. A new store takes them all."""

import sqlite3

import msgspec

from scorewire.journal.listing import sortable, time_of
from scorewire.match.record import FORMAT_VERSION
from scorewire.match.teams import team_key
from scorewire.model import Match

APPLICATION_ID = int.from_bytes(b"SCRW")

MATCH_NOW = """(
    SELECT json_extract(body, '$.match') FROM records
    WHERE match_id = listing.id AND is_update ORDER BY match_index DESC LIMIT 1
)"""
"""The JSON of the match that a row of `listing` stands for."""

_RECORDS = f"""
PRAGMA application_id = {APPLICATION_ID};
CREATE TABLE records (
    position INTEGER PRIMARY KEY,
    match_id TEXT NOT NULL,
    match_index INTEGER NOT NULL,
    is_update INTEGER NOT NULL,
    changes_roster INTEGER NOT NULL,
    has_anomalies INTEGER NOT NULL,
    body TEXT NOT NULL,
    UNIQUE (match_id, match_index)
);
CREATE INDEX records_with_anomalies ON records (position) WHERE has_anomalies;
CREATE INDEX records_of_roster ON records (position) WHERE changes_roster;
"""

_SINCE_FORMAT_2 = """
CREATE TABLE listing (
    id TEXT PRIMARY KEY,
    start_order INTEGER NOT NULL,
    sport TEXT NOT NULL,
    status TEXT NOT NULL,
    status_position INTEGER NOT NULL,
    status_at TEXT NOT NULL
) WITHOUT ROWID;
CREATE INDEX listing_by_order ON listing (start_order);
CREATE INDEX listing_by_status ON listing (status, status_position);
CREATE INDEX listing_by_time ON listing (status, status_at);
CREATE TABLE with_alerts (position INTEGER PRIMARY KEY);
CREATE TABLE facts (last_start_order INTEGER NOT NULL, importing INTEGER NOT NULL);
INSERT INTO facts VALUES (0, 0);
"""

# A time gets six decimals, as `sortable` gives it.
_MATCHES_OF_FORMAT_1 = """
INSERT INTO listing
SELECT id, start_order, sport, status, status_position,
    substr(rtrim(json_extract(body, '$.at'), 'Z') || '.000000', 1, 26)
FROM matches JOIN records ON position = status_position;
UPDATE facts SET last_start_order = (SELECT coalesce(max(start_order), 0) FROM matches);
DROP TRIGGER list_match;
DROP TABLE matches;
"""

_SINCE_FORMAT_3 = """
ALTER TABLE listing ADD COLUMN time TEXT;
ALTER TABLE listing ADD COLUMN competition TEXT;
ALTER TABLE listing ADD COLUMN home_key TEXT;
ALTER TABLE listing ADD COLUMN away_key TEXT;
CREATE INDEX listing_by_match_time ON listing (time);
CREATE INDEX listing_by_competition ON listing (competition, start_order) WHERE competition IS NOT NULL;
CREATE INDEX listing_by_home ON listing (home_key);
CREATE INDEX listing_by_away ON listing (away_key);
CREATE TABLE doubts (
    match_id TEXT NOT NULL,
    alert_id TEXT NOT NULL,
    json TEXT NOT NULL,
    PRIMARY KEY (match_id, alert_id)
) WITHOUT ROWID;
"""

_STEPS_FROM = {
    0: _RECORDS + _SINCE_FORMAT_2 + _SINCE_FORMAT_3,
    1: _SINCE_FORMAT_2 + _MATCHES_OF_FORMAT_1 + _SINCE_FORMAT_3,
    2: _SINCE_FORMAT_3,
}


def filter_columns(match: Match) -> tuple[str | None, ...]:
    """A match's `time`, `competition`, `home_key` and `away_key`."""
    return sortable(time_of(match)), match.competition, *map(team_key, match.teams)


def upgrade(db: sqlite3.Connection, version: int) -> None:
    """Bring a store to today's format in one transaction, rewriting no record. An empty file is version 0."""
    with db:
        db.executescript(f"BEGIN IMMEDIATE; {_STEPS_FROM[version]} PRAGMA user_version = {FORMAT_VERSION};")
        for (text,) in db.execute(f"SELECT {MATCH_NOW} FROM listing").fetchall():
            match = msgspec.json.decode(text, type=Match)
            db.execute(
                "UPDATE listing SET (time, competition, home_key, away_key) = (?, ?, ?, ?) WHERE id = ?",
                (*filter_columns(match), match.id),
            )
