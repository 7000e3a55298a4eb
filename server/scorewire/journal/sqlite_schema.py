"""The tables of a SQLite store, and the way to them from format 1. Each script is one transaction."""

from scorewire.match.record import FORMAT_VERSION

APPLICATION_ID = int.from_bytes(b"SCRW")

_RECORDS = """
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

_SINCE_FORMAT_2 = f"""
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
PRAGMA user_version = {FORMAT_VERSION};
"""

CREATE = f"BEGIN; {_RECORDS} {_SINCE_FORMAT_2} PRAGMA application_id = {APPLICATION_ID}; COMMIT;"

# No record is rewritten. A time gets six decimals, as `base.sortable` gives it.
MIGRATE_FROM_1 = f"""
BEGIN IMMEDIATE;
{_SINCE_FORMAT_2}
INSERT INTO listing
SELECT id, start_order, sport, status, status_position,
    substr(rtrim(json_extract(body, '$.at'), 'Z') || '.000000', 1, 26)
FROM matches JOIN records ON position = status_position;
UPDATE facts SET last_start_order = (SELECT coalesce(max(start_order), 0) FROM matches);
DROP TRIGGER list_match;
DROP TABLE matches;
COMMIT;
"""
