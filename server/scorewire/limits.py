"""Every limit, each well above real use. A game has about 110 items; docs/limits.md has the refusals."""

HEAD_BYTES = 64 << 10
"""A request's path and headers."""
HEAD_SECONDS = 95
"""The time in which the next request's head must arrive. It is longer than a proxy keeps a connection."""
BODY_BYTES = 1 << 20
"""One HTTP body, or one WebSocket frame."""
BODY_SECONDS = 30
"""The time in which a body must arrive."""
ITEMS_PER_REQUEST = 10_000
ITEMS_PER_MATCH = 50_000
"""Besides repeats."""
REPEATS_PER_MATCH = 2_000_000
"""Items that their source has sent before. A game that is resent every 5 s for three hours has 250,000."""
SOURCES_PER_MATCH = 16
COMMANDS_PER_MATCH = 20_000
KEYS_PER_MATCH = 50_000
"""The latest Idempotency-Keys, which are remembered."""
ITEM_CHARACTERS = 400
"""What is kept of an item's text. A longer one is invalid."""

LIVE_MATCHES = 5_000
FIXTURES = 5_000
COURTS = 1_000
COMPETITIONS = 10_000
TABLE_POINTS = 100
"""The most table points that a win may earn."""
MATCH_NUMBER = 999_999_999
NAME_CHARACTERS = 100
SHORT_NAME_CHARACTERS = 12
ACKS_PER_ALERT = 20
NOTE_CHARACTERS = 500
KEY_CHARACTERS = 255
PERIODS = 20
SCORE = 999
"""A set score. The feed's own totals stop at 255, and so does a set score in basketball."""
ELAPSED_SECONDS = 86_400
SELECTED_DAYS = 31
"""The longest period of a selection of matches."""
MATCHES_PER_PAGE = 500
UPDATES_PER_PAGE = 1_000
UPDATE_PAGE_BYTES = 4 << 20
"""A page ends early at this size, since one update can hold a whole timeline."""

LIST_BYTES = 4 << 20
"""A fixture list's file, of up to FIXTURES rows."""
WORKBOOK_BYTES = 32 << 20
"""What a workbook may unpack to."""
SHEET_CELLS = 1_000_000
"""From A1 to a sheet's last cell that holds anything."""
LIST_SECONDS = 20
LIST_MEMORY_BYTES = 512 << 20
"""What the process that reads a fixture list may take."""

TOKENS = 10_000
"""Named ones, the revoked and the expired included."""
OPERATORS_TOKEN_DAYS = 3
"""The longest life of a token that an operator makes."""

CONNECTIONS = 50_000
"""WebSockets and event streams on one server, or fewer where the open-file limit is lower."""
OPERATOR_CONNECTIONS = 100
"""Protected ones that are let in beyond that."""
BACKLOG_BYTES = 1 << 20
"""What a subscriber may leave unread before it is cut off."""
SUBSCRIBER_MESSAGES_PER_MINUTE = 120
SUBSCRIBER_FRAMES_PER_MINUTE = 1_200
"""A subscriber's frames of any kind, pings and fragments included."""
SUBSCRIBER_MESSAGE_LENGTH = 4096
FRAMES_PER_MESSAGE = 4_096
"""On an ingest socket: a message's fragments, and the pings and pongs among them."""
RESUME_UPDATES = 1_000
"""How far behind a cursor may be and still be honoured."""
DISTURBANCE_SECONDS = 86_400
"""A delay or a stall that a test asks for."""
REWIND_SECONDS = 300
REWOUND_BOARD_UPDATES = 2_000
"""Beyond this, a rewound board skips intermediate states."""

ANOMALIES_PER_MINUTE = 200
"""The anomalies that one match may raise. Items beyond it still get their verdicts."""
RECENT_ANOMALIES = 1_000
RECENT_ALERTS = 500
"""Cleared ones that are still listed."""
RECENTLY_FINISHED = 64
"""Finished matches that a delayed board can still show as live."""
FINISHED_ON_BOARD = 12
LOG_LINES_PER_MINUTE = 60
"""The log's lines of any one kind."""
