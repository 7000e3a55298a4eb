/* Load for any server that turns each POST into one message to every viewer.
 *
 * usage: fanload VIEWER_PORT VIEWER_PATH VIEWERS POST_PORT POST_PATH BODIES_FILE
 *
 * It connects the viewers and prints a JSON line. Then each line of its input is a run, answered by another:
 *
 *     COUNT SECONDS WINDOW GAP_SECONDS
 *
 * One publisher sends the file's next lines, at most COUNT of them and for at most SECONDS. At most WINDOW
 * have not yet reached every viewer, and after one has, the publisher pauses for GAP_SECONDS.
 * A viewer's k-th update is matched with the k-th POST. */
#include "wire.h"

static const char UPDATE[] = "{\"type\":\"update\"";

typedef struct { Conn conn; int seen; } Viewer;
typedef struct { Request request; double sent; int received; } Post;

static Viewer *viewers;
static Post *posts;
static Conn publisher;
static int n_viewers, n_posts, post_port;
static int posted, answered, complete; /* over all runs */
static double *to_last_viewer;         /* for each post */
static struct { long delivered, bytes, unexpected, refused; double last_delivery, last_complete; } run;

static void on_message(Conn *c, const char *text, size_t len, double t) {
    Viewer *viewer = (Viewer *)c;
    if (strncmp(text, UPDATE, sizeof UPDATE - 1)) return;
    if (viewer->seen >= posted) { run.unexpected++; return; }
    Post *post = &posts[viewer->seen++];
    run.delivered++;
    run.bytes += len;
    run.last_delivery = t;
    if (++post->received == n_viewers) {
        to_last_viewer[complete++] = t - post->sent;
        run.last_complete = t;
    }
}

static void on_answer(Conn *c, int status, const char *body, size_t len, double t) {
    (void)c, (void)body, (void)len, (void)t;
    answered++;
    run.refused += status / 100 != 2;
}

static void load_posts(const char *file, const char *path) {
    FILE *f = fopen(file, "r");
    char *line = NULL;
    if (!f) die("%s: %m", file);
    for (size_t size = 0; getline(&line, &size, f) > 0;) {
        line[strcspn(line, "\n")] = 0;
        posts = resize(posts, (n_posts + 1) * sizeof *posts);
        posts[n_posts++] = (Post){ .request = http_request(post_port, path, line) };
    }
    to_last_viewer = zeroed(n_posts, sizeof(double));
    free(line);
    fclose(f);
}

static void connect_viewers(int port, const char *path) {
    const char *handshake = handshake_for(port, path);
    double start = now();
    viewers = zeroed(n_viewers, sizeof *viewers);
    for (int dialled = 0; greeted < n_viewers || dropped; poll_once()) {
        if (dropped || now() > start + PATIENCE_SECS) die("only %d viewers got in", greeted - dropped);
        while (dialled < n_viewers && dialled - greeted < HANDSHAKES_AT_ONCE)
            dial_websocket(&viewers[dialled++].conn, port, handshake);
    }
    double secs = now() - start;
    /* Some servers subscribe a viewer only after they have answered its handshake. */
    for (double until = now() + 0.1; now() < until;) poll_once();
    printf("{\"connect_secs\":%.4f}\n", secs);
}

static void publish(int count, double secs, int window, double gap) {
    int first = posted, first_complete = complete, last = first + count < n_posts ? first + count : n_posts;
    memset(&run, 0, sizeof run);
    idle_secs = 0;
    double start = now(), stop = start + secs;
    for (double t = start; t < stop + PATIENCE_SECS && !dropped && !run.refused; poll_once(), t = now()) {
        if (answered < posted) continue;
        if (t >= stop || posted == last) {
            if (complete == posted) break;
        } else if (posted - complete < window && t >= run.last_complete + gap) {
            Post *post = &posts[posted++];
            post->sent = now();
            send_request(&publisher, post_port, post->request);
        }
    }
    double wall = now() - start;
    long expected = (long)(posted - first) * n_viewers;
    putchar('{');
    print_quantiles("last_viewer", to_last_viewer + first_complete, complete - first_complete);
    printf("\"posts\":%d,\"deliveries\":%ld,\"lost\":%ld,\"deliveries_per_sec\":%.0f,\"message_bytes\":%.1f,"
           "\"secs\":%.4f,\"generator_busy\":%.3f}\n", posted - first, run.delivered,
           expected - run.delivered + run.unexpected + run.refused,
           run.delivered ? run.delivered / (run.last_delivery - start) : 0,
           run.delivered ? (double)run.bytes / run.delivered : 0, wall, 1 - idle_secs / wall);
}

int main(int argc, char **argv) {
    if (argc != 7) die("usage: fanload VIEWER_PORT VIEWER_PATH VIEWERS POST_PORT POST_PATH BODIES_FILE");
    setlinebuf(stdout);
    n_viewers = atoi(argv[3]);
    post_port = atoi(argv[4]);
    blocking = n_viewers == 1;
    load_posts(argv[6], argv[5]);
    connect_viewers(atoi(argv[1]), argv[2]);
    int count, window;
    double secs, gap;
    while (scanf("%d %lf %d %lf", &count, &secs, &window, &gap) == 4) publish(count, secs, window, gap);
    return 0;
}
