/* The floor: for each POST, one send() of a ready frame to each viewer, and nothing else.
 *
 * usage: floor PORT
 *
 * It serves only fanload: a request must arrive in one read, a body must have 126 bytes or more, and the
 * handshake's answer is the one for fanload's fixed key. */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <unistd.h>

enum { MAX_FDS = 65536 };

static int viewers[MAX_FDS], n_viewers;
static int place[MAX_FDS]; /* for each descriptor: its index in viewers, plus 1 */

static void say(int fd, const char *text) { send(fd, text, strlen(text), MSG_NOSIGNAL); }

static void forget(int fd) {
    if (place[fd]) {
        int last = viewers[--n_viewers];
        viewers[place[fd] - 1] = last;
        place[last] = place[fd];
        place[fd] = 0;
    }
    close(fd);
}

static void serve(int fd) {
    char request[4096], *frame;
    int got = recv(fd, request, sizeof request - 1, 0);
    if (got <= 0) { forget(fd); return; }
    request[got] = 0;
    if (request[0] == 'G') {
        say(fd, "HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
                "Sec-WebSocket-Accept: s3pPLMBiTxaQ9kYGzzhZRbK+xOo=\r\n\r\n");
        viewers[n_viewers++] = fd;
        place[fd] = n_viewers;
    } else if ((frame = strstr(request, "\r\n\r\n"))) {
        /* The frame's header takes the place of the blank line. */
        int len = request + got - frame - 4;
        frame[0] = (char)0x81, frame[1] = 126, frame[2] = len >> 8, frame[3] = len;
        for (int i = 0; i < n_viewers; i++) send(viewers[i], frame, len + 4, MSG_NOSIGNAL);
        say(fd, "HTTP/1.1 204 No Content\r\n\r\n");
    }
}

static void watch(int epfd, int fd) {
    struct epoll_event ev = { .events = EPOLLIN, .data.fd = fd };
    epoll_ctl(epfd, EPOLL_CTL_ADD, fd, &ev);
}

int main(int argc, char **argv) {
    if (argc != 2) return fputs("usage: floor PORT\n", stderr), 2;
    int one = 1, listener = socket(AF_INET, SOCK_STREAM, 0), epfd = epoll_create1(0);
    struct sockaddr_in addr = { .sin_family = AF_INET, .sin_port = htons(atoi(argv[1])),
                                .sin_addr.s_addr = htonl(INADDR_LOOPBACK) };
    setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &one, sizeof one);
    setsockopt(listener, IPPROTO_TCP, TCP_NODELAY, &one, sizeof one); /* accepted sockets inherit it */
    if (bind(listener, (void *)&addr, sizeof addr) || listen(listener, 4096)) return perror("listen"), 1;
    watch(epfd, listener);
    for (struct epoll_event events[256];;)
        for (int n = epoll_wait(epfd, events, 256, -1), i = 0; i < n; i++) {
            if (events[i].data.fd == listener) watch(epfd, accept(listener, NULL, NULL));
            else serve(events[i].data.fd);
        }
}
