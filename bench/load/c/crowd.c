/* Load for scorewire alone: viewers of many matches and of the board, and requests on a timetable.
 *
 * usage: crowd PORT MATCHES seated|rushing SCRIPT_FILE
 *
 * Matches are named m0, m1 and so on. The script's lines are:
 *
 *     match MATCH SEQ                    where a match stands at the start
 *     viewers COUNT MATCH PATH           MATCH is -1 for the board
 *     lane IS_PROBE                      a connection, which sends the requests below it one at a time
 *     request DUE MATCH PATH [BODY]      not before DUE seconds; MATCH is -1 if it is about none
 *
 * Seated viewers connect before the start, and rushing ones all at the start. The program prints a line when
 * it is ready, starts on a line of input, and prints its findings as JSON. Probes go on only until the other
 * lanes have ended and every viewer is up to date.
 *
 * An update's latency counts from when the request that caused it was due. Where the board skips a state,
 * that state counts as delivered with the one that replaced it. */
#include "wire.h"

enum { NONE = -1, MAX_LANES = 4096, MAX_VIEWERS = 50000 };

typedef struct { int first_seq, seq; double *due; /* of each update after first_seq */ } Match;
typedef struct { Conn conn; const char *handshake; int match, joined, *seq; /* one, or one a match */ } Viewer;
typedef struct { Request request; int match, status; double due, sent, answered; } Call;
typedef struct { Conn conn; Call *calls; int is_probe, n_calls, next; } Lane;
typedef struct { int match, seq; double t; } Arrival;
typedef struct { Arrival *all; size_t n, capacity; } Arrivals;

static Match *matches;
static Viewer viewers[MAX_VIEWERS];
static Lane lanes[MAX_LANES];
static Arrivals on_match, on_board;
static int port, n_matches, n_viewers, n_lanes, dialled, joined, resumed, disordered;
static double start, last_join, last_progress;

static void read_line(char *line) {
    char path[512];
    int count, match, value, end = 0;
    double due;
    if (sscanf(line, "match %d %d", &match, &value) == 2 && match < n_matches) {
        matches[match].first_seq = matches[match].seq = value;
    } else if (sscanf(line, "viewers %d %d %511s", &count, &match, path) == 3 && n_viewers + count <= MAX_VIEWERS) {
        for (const char *handshake = handshake_for(port, path); count--;) {
            Viewer *viewer = &viewers[n_viewers++];
            *viewer = (Viewer){ .handshake = handshake, .match = match };
            viewer->seq = zeroed(match == NONE ? n_matches : 1, sizeof(int));
        }
    } else if (sscanf(line, "lane %d", &value) == 1 && n_lanes < MAX_LANES) {
        lanes[n_lanes++].is_probe = value;
    } else if (sscanf(line, "request %lf %d %511s %n", &due, &match, path, &end) == 3 && n_lanes) {
        Lane *lane = &lanes[n_lanes - 1];
        lane->calls = resize(lane->calls, (lane->n_calls + 1) * sizeof(Call));
        lane->calls[lane->n_calls++] = (Call){ http_request(port, path, line + end), match, .due = due };
    } else {
        die("a bad line, or one too many, in the script: %.80s", line);
    }
}

static void read_script(const char *file) {
    FILE *f = fopen(file, "r");
    char *line = NULL;
    if (!f) die("%s: %m", file);
    for (size_t size = 0; getline(&line, &size, f) > 0;) {
        line[strcspn(line, "\n")] = 0;
        read_line(line);
    }
    free(line);
    fclose(f);
}

/* ---- what comes back ---- */

static int number_after(const char *key, const char *text, size_t len) {
    const char *at = memmem(text, len, key, strlen(key));
    if (!at) die("no %s in %.*s", key, (int)len, text);
    return atoi(at + strlen(key));
}

static int has_type(const char *text, const char *type) {
    return !strncmp(text + strlen("{\"type\":\""), type, strlen(type));
}

static void note_arrival(Arrivals *arrivals, int match, int seq, double t) {
    if (arrivals->n == arrivals->capacity)
        arrivals->all = resize(arrivals->all, (arrivals->capacity = 2 * arrivals->n + 4096) * sizeof(Arrival));
    arrivals->all[arrivals->n++] = (Arrival){ match, seq, t };
}

static void on_board_message(Viewer *viewer, const char *text, size_t len, double t) {
    if (has_type(text, "snapshot") && !viewer->joined) {
        for (int m = 0; m < n_matches; m++) viewer->seq[m] = matches[m].first_seq;
    } else if (has_type(text, "update")) {
        int match = number_after("\"id\":\"m", text, len), seq = number_after("\"seq\":", text, len);
        disordered += seq <= viewer->seq[match];
        while (viewer->seq[match] < seq) note_arrival(&on_board, match, ++viewer->seq[match], t);
    }
}

static void on_match_message(Viewer *viewer, const char *text, size_t len, double t) {
    int seq = number_after("\"seq\":", text, len);
    resumed += has_type(text, "resumed");
    if (has_type(text, "update")) {
        disordered += seq != *viewer->seq + 1;
        note_arrival(&on_match, viewer->match, seq, t);
    }
    *viewer->seq = seq;
}

static void on_message(Conn *c, const char *text, size_t len, double t) {
    Viewer *viewer = (Viewer *)c;
    if (!has_type(text, "update") && !has_type(text, "snapshot") && !has_type(text, "resumed")) return;
    (viewer->match == NONE ? on_board_message : on_match_message)(viewer, text, len, t);
    if (!viewer->joined && (viewer->match == NONE || *viewer->seq >= matches[viewer->match].first_seq)) {
        viewer->joined = 1;
        joined++;
        last_join = t;
    }
}

static void on_answer(Conn *c, int status, const char *body, size_t len, double t) {
    Lane *lane = (Lane *)c;
    Call *call = &lane->calls[lane->next - 1];
    call->status = status;
    call->answered = t - start;
    if (!lane->is_probe) last_progress = t;
    if (status != 200 || call->match == NONE) return;
    Match *match = &matches[call->match];
    size_t tail = len < 32 ? len : 32; /* the last result ends with the match's seq */
    int seq = number_after("\"seq\":", body + len - tail, tail);
    if (seq > match->seq) match->due = resize(match->due, (seq - match->first_seq) * sizeof(double));
    while (match->seq < seq) match->due[match->seq++ - match->first_seq] = start + call->due;
}

/* ---- the run ---- */

static void dial_viewers(int most_at_once) {
    for (int i = 0; i < HANDSHAKES_AT_ONCE && dialled < n_viewers && dialled - greeted < most_at_once; i++) {
        dial_websocket(&viewers[dialled].conn, port, viewers[dialled].handshake);
        dialled++;
    }
}

static void send_what_is_due(void) {
    double t = now() - start;
    for (Lane *lane = lanes; lane < lanes + n_lanes; lane++) {
        if (lane->conn.state == HTTP_BUSY || lane->next == lane->n_calls || lane->calls[lane->next].due > t) continue;
        Call *call = &lane->calls[lane->next++];
        call->sent = now() - start;
        send_request(&lane->conn, port, call->request);
    }
}

static int lanes_have_work(void) {
    for (Lane *lane = lanes; lane < lanes + n_lanes; lane++)
        if (!lane->is_probe && (lane->conn.state == HTTP_BUSY || lane->next < lane->n_calls)) return 1;
    return 0;
}

static int answers_are_owed(void) {
    for (Lane *lane = lanes; lane < lanes + n_lanes; lane++)
        if (lane->conn.state == HTTP_BUSY) return 1;
    return 0;
}

static long updates_owed(const Viewer *viewer) {
    if (viewer->match != NONE) return labs(matches[viewer->match].seq - *viewer->seq);
    long owed = 0;
    for (int m = 0; m < n_matches; m++) owed += labs(matches[m].seq - viewer->seq[m]);
    return owed;
}

static int viewers_are_behind(void) {
    if (joined + dropped < n_viewers) return 1;
    /* From the end, because a server writes to the last to join last. */
    for (int i = n_viewers - 1; i >= 0; i--)
        if (viewers[i].conn.state == OPEN && updates_owed(&viewers[i])) return 1;
    return 0;
}

static int patient(void) { return now() < last_progress + PATIENCE_SECS; }

static void print_latencies(const char *name, const Arrivals *arrivals) {
    double *secs = zeroed(arrivals->n, sizeof(double));
    size_t n = 0;
    for (const Arrival *a = arrivals->all; a < arrivals->all + arrivals->n; a++) {
        const Match *match = &matches[a->match];
        if (a->seq > match->first_seq && a->seq <= match->seq)
            secs[n++] = a->t - match->due[a->seq - match->first_seq - 1];
    }
    print_quantiles(name, secs, n);
    printf("\"%s_deliveries\":%zu,", name, arrivals->n);
    free(secs);
}

static void print_findings(void) {
    double wall = now() - start;
    long lost = disordered + dropped;
    for (int i = 0; i < n_viewers; i++) lost += updates_owed(&viewers[i]);
    putchar('{');
    print_latencies("match", &on_match);
    print_latencies("board", &on_board);
    printf("\"lost\":%ld,\"joined\":%d,\"resumed\":%d,\"join_secs\":%.4f,\"secs\":%.4f,\"generator_busy\":%.3f,"
           "\"lanes\":[", lost, joined, resumed, last_join > start ? last_join - start : 0, wall,
           1 - idle_secs / wall);
    for (Lane *lane = lanes; lane < lanes + n_lanes; lane++) {
        printf(lane == lanes ? "[" : ",[");
        for (Call *call = lane->calls; call < lane->calls + lane->next; call++)
            printf("%s[%d,%.6f]", call == lane->calls ? "" : ",", call->status,
                   (call->answered ? call->answered : wall) - call->sent);
        putchar(']');
    }
    puts("]}");
}

int main(int argc, char **argv) {
    if (argc != 5) die("usage: crowd PORT MATCHES seated|rushing SCRIPT_FILE");
    setlinebuf(stdout);
    port = atoi(argv[1]);
    matches = zeroed(n_matches = atoi(argv[2]), sizeof *matches);
    read_script(argv[4]);
    blocking = !n_viewers;

    last_progress = now();
    if (!strcmp(argv[3], "seated"))
        for (; joined < n_viewers; poll_once()) {
            if (dropped || !patient()) die("only %d viewers got in", joined);
            dial_viewers(HANDSHAKES_AT_ONCE);
        }
    for (int i = 0; i < n_lanes; i++) dial_http(&lanes[i].conn, port);
    puts("{}");
    if (getchar() == EOF) return 0;

    idle_secs = 0;
    start = last_progress = now();
    for (; (lanes_have_work() || viewers_are_behind()) && patient(); poll_once()) {
        dial_viewers(n_viewers);
        send_what_is_due();
    }
    while ((answers_are_owed() || viewers_are_behind()) && patient()) poll_once();
    print_findings();
    /* The viewers stay, so that their leaving is not counted in the server's CPU time. */
    while (getchar() != EOF) {}
    return 0;
}
