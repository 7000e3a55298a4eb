/* The client side of HTTP and WebSocket, on one epoll, for both load generators.
 * Linux only. It can reach no address but 127.0.0.1. Compiled with -DTLS, its WebSockets use OpenSSL. */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <errno.h>
#include <netinet/tcp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>
#ifdef TLS
#include <openssl/ssl.h>
#endif

enum { PATIENCE_SECS = 60, HANDSHAKES_AT_ONCE = 64, SOCKETS_PER_ADDRESS = 10000 };
enum { OP_TEXT = 1, OP_CLOSE = 8 };

typedef struct {
    int fd;
    enum { CLOSED, DIALLING, HANDSHAKE, OPEN, HTTP_IDLE, HTTP_BUSY } state;
    const char *handshake;
    struct ssl_st *tls;
    char *rest; /* incomplete input, kept from the previous read */
    size_t rest_len;
} Conn;

typedef struct { char *bytes; size_t len; } Request;

/* Each program defines these. A status of 0 means that the connection closed with no answer. */
static void on_message(Conn *c, const char *text, size_t len, double t);
static void on_answer(Conn *c, int status, const char *body, size_t len, double t);

static int epfd;
static int blocking;         /* see poll_once */
static int greeted, dropped; /* WebSockets past their handshake, for good or ill; and those that were lost */
static double idle_secs;

static _Noreturn void die(const char *format, ...) {
    va_list ap;
    va_start(ap, format);
    vfprintf(stderr, format, ap);
    fputc('\n', stderr);
    exit(2);
}

static void *resize(void *p, size_t size) {
    if (!(p = realloc(p, size + 1))) die("out of memory");
    return p;
}

static void *zeroed(size_t count, size_t size) { return memset(resize(NULL, count * size), 0, count * size); }

static double now(void) {
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return t.tv_sec + t.tv_nsec / 1e9;
}

static int compare_doubles(const void *a, const void *b) {
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

/* Prints the JSON members NAME_p50_ms, NAME_p99_ms and NAME_max_ms, each with a comma after it. */
static void print_quantiles(const char *name, double *secs, size_t n) {
    qsort(secs, n, sizeof *secs, compare_doubles);
    printf("\"%1$s_p50_ms\":%2$.4f,\"%1$s_p99_ms\":%3$.4f,\"%1$s_max_ms\":%4$.4f,", name,
           n ? secs[n / 2] * 1e3 : 0, n ? secs[n * 99 / 100] * 1e3 : 0, n ? secs[n - 1] * 1e3 : 0);
}

/* ---- requests ---- */

/* A GET if the body is empty, and otherwise a POST. */
static Request http_request(int port, const char *path, const char *body) {
    Request r;
    int len = asprintf(&r.bytes, "%s %s HTTP/1.1\r\nHost: 127.0.0.1:%d\r\nContent-Type: text/plain\r\n"
                       "Content-Length: %zu\r\n\r\n%s", *body ? "POST" : "GET", path, port, strlen(body), body);
    if (len < 0) die("out of memory");
    r.len = len;
    return r;
}

static char *handshake_for(int port, const char *path) {
    char *text;
    if (asprintf(&text, "GET %s HTTP/1.1\r\nHost: 127.0.0.1:%d\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
                 "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\n\r\n",
                 path, port) < 0) die("out of memory");
    return text;
}

/* ---- TLS: reading and writing as recv() and send() do, and a handshake that is 1 when done and 0 until then ---- */

#ifdef TLS
static int tls_connect(Conn *c) {
    static SSL_CTX *context; /* checks no certificate */
    if (!context) context = SSL_CTX_new(TLS_client_method());
    if (!c->tls) SSL_set_fd(c->tls = SSL_new(context), c->fd);
    int done = SSL_connect(c->tls);
    if (done != 1 && SSL_get_error(c->tls, done) != SSL_ERROR_WANT_READ) die("a TLS handshake failed");
    return done == 1;
}

static ssize_t tls_recv(Conn *c, void *data, size_t len) {
    int got = SSL_read(c->tls, data, len);
    errno = got <= 0 && SSL_get_error(c->tls, got) == SSL_ERROR_WANT_READ ? EAGAIN : EIO;
    return got > 0 ? got : -1;
}

#define tls_send(c, data, len) SSL_write((c)->tls, data, len)
#else
#define tls_connect(c) 1
#define tls_recv(c, data, len) -1
#define tls_send(c, data, len) -1
#endif

/* ---- sockets ---- */

static void watch(Conn *c, int operation, int events) {
    struct epoll_event ev = { .events = events, .data.ptr = c };
    if (epoll_ctl(epfd, operation, c->fd, &ev)) die("epoll_ctl: %m");
}

static void dial(Conn *c, int port, int flags) {
    struct sockaddr_in addr = { .sin_family = AF_INET, .sin_port = htons(port),
                                .sin_addr.s_addr = htonl(INADDR_LOOPBACK) };
    struct linger reset = { 1, 0 };              /* leaves no port in TIME_WAIT */
    struct timeval limit = { PATIENCE_SECS, 0 }; /* bounds connect() and send() */
    int one = 1;
    if (!epfd && (epfd = epoll_create1(0)) < 0) die("epoll_create1: %m");
    if ((c->fd = socket(AF_INET, SOCK_STREAM | flags, 0)) < 0) die("socket: %m (raise ulimit -n)");
    setsockopt(c->fd, IPPROTO_TCP, TCP_NODELAY, &one, sizeof one);
    setsockopt(c->fd, SOL_SOCKET, SO_LINGER, &reset, sizeof reset);
    setsockopt(c->fd, SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof limit);
    /* One loopback address has fewer ports than a server holds viewers. */
    static int dialled;
    struct sockaddr_in from = { .sin_family = AF_INET,
                                .sin_addr.s_addr = htonl(INADDR_LOOPBACK + dialled++ / SOCKETS_PER_ADDRESS) };
    setsockopt(c->fd, IPPROTO_IP, IP_BIND_ADDRESS_NO_PORT, &one, sizeof one);
    if (bind(c->fd, (struct sockaddr *)&from, sizeof from)) die("bind: %m");
    if (connect(c->fd, (struct sockaddr *)&addr, sizeof addr) && errno != EINPROGRESS)
        die("connect to port %d: %m", port);
}

static void dial_http(Conn *c, int port) {
    dial(c, port, 0);
    c->state = HTTP_IDLE;
    watch(c, EPOLL_CTL_ADD, EPOLLIN);
}

/* Does not block, since a server with a full backlog must not stop the generator. */
static void dial_websocket(Conn *c, int port, const char *handshake) {
    dial(c, port, SOCK_NONBLOCK);
    c->state = DIALLING;
    c->handshake = handshake;
    watch(c, EPOLL_CTL_ADD, EPOLLOUT);
}

static void hang_up(Conn *c) {
    if (c->state == DIALLING || c->state == HANDSHAKE) greeted++, dropped++;
    if (c->state == OPEN) dropped++;
    if (c->state == HTTP_BUSY) on_answer(c, 0, "", 0, now());
    close(c->fd);
    free(c->rest);
    *c = (Conn){ .state = CLOSED };
}

static void send_all(Conn *c, const void *data, size_t len) {
    if ((c->tls ? tls_send(c, data, len) : send(c->fd, data, len, MSG_NOSIGNAL)) != (ssize_t)len) hang_up(c);
}

static void send_request(Conn *c, int port, Request request) {
    if (c->state == CLOSED) dial_http(c, port);
    c->state = HTTP_BUSY;
    send_all(c, request.bytes, request.len);
}

/* ---- parsers: each returns the bytes that it used, or 0 if it needs more ---- */

static size_t parse_handshake(Conn *c, const char *p) {
    const char *end = strstr(p, "\r\n\r\n");
    if (!end) return 0;
    if (strncmp(p, "HTTP/1.1 101", 12)) hang_up(c);
    else c->state = OPEN, greeted++;
    return end + 4 - p;
}

static size_t parse_frame(Conn *c, const char *p, size_t len, double t) {
    const unsigned char *u = (const unsigned char *)p;
    if (len < 2) return 0;
    uint64_t size = u[1] & 127;
    size_t head = size == 127 ? 10 : size == 126 ? 4 : 2;
    if (len < head) return 0;
    if (head > 2) size = 0;
    for (size_t i = 2; i < head; i++) size = size << 8 | u[i];
    if (len - head < size) return 0;
    if ((u[0] & 15) == OP_TEXT) on_message(c, p + head, size, t);
    if ((u[0] & 15) == OP_CLOSE) hang_up(c);
    return head + size;
}

static size_t parse_answer(Conn *c, const char *p, size_t len, double t) {
    const char *end = strstr(p, "\r\n\r\n"), *header;
    if (!end) return 0;
    size_t head = end + 4 - p, body = 0;
    if ((header = strcasestr(p, "\r\ncontent-length:")) && header < end) body = strtoul(header + 17, NULL, 10);
    if (len < head + body) return 0;
    c->state = HTTP_IDLE;
    on_answer(c, atoi(p + 9), p + head, body, t);
    return head + body;
}

/* ---- event loop ---- */

static void on_ready(Conn *c) {
    static char shared[(256 << 10) + 1];
    if (c->state == CLOSED) return;
    if (c->state == DIALLING) {
        watch(c, EPOLL_CTL_MOD, EPOLLIN);
        if (!tls_connect(c)) return;
        c->state = HANDSHAKE;
        send_all(c, c->handshake, strlen(c->handshake));
        return;
    }
    ssize_t got = c->tls ? tls_recv(c, shared, sizeof shared - 1)
                         : recv(c->fd, shared, sizeof shared - 1, MSG_DONTWAIT);
    if (got < 0 && (errno == EAGAIN || errno == EINTR)) return;
    if (got <= 0 || c->state == HTTP_IDLE) { hang_up(c); return; }

    double t = now();
    char *buf = shared, *joined = NULL;
    size_t len = got, pos = 0, used = 1;
    if (c->rest) {
        buf = joined = resize(c->rest, c->rest_len + got);
        memcpy(buf + c->rest_len, shared, got);
        len += c->rest_len;
        c->rest = NULL;
    }
    buf[len] = 0; /* lets the parsers use string functions */
    for (; used && pos < len; pos += used)
        used = c->state == OPEN        ? parse_frame(c, buf + pos, len - pos, t)
               : c->state == HANDSHAKE ? parse_handshake(c, buf + pos)
               : c->state == HTTP_BUSY ? parse_answer(c, buf + pos, len - pos, t) : 0;
    if (pos < len && c->state != CLOSED) {
        c->rest_len = len - pos;
        c->rest = memcpy(resize(NULL, c->rest_len), buf + pos, c->rest_len);
    }
    free(joined);
}

/* With many viewers it naps instead of blocking: on loopback the server's send() pays for waking a blocked
 * reader, which remote clients would not cost it. The price is about 0.1 ms on each latency. */
static void poll_once(void) {
    struct epoll_event events[256];
    double before = now();
    int n = epoll_wait(epfd, events, 256, blocking);
    if (blocking || !n) idle_secs += now() - before;
    for (int i = 0; i < n; i++) on_ready(events[i].data.ptr);
    if (!blocking && n < 16) {
        before = now();
        usleep(50);
        idle_secs += now() - before;
    }
}
