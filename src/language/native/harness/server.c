// The fork server. The grader's `sandbox/fork_server.rs` describes what it is sent.

#include "harness.h"

#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CONTROL = 3, DESCRIPTORS = 6, OWN_PID = 0x7fff1234, UNTOUCHED_GB = 4 };

size_t from_hex(const char *hex, void *bytes) {
    size_t count = strlen(hex) / 2;
    for (size_t at = 0; at < count; at++) {
        char pair[] = {hex[2 * at], hex[2 * at + 1], 0};
        ((unsigned char *)bytes)[at] = (unsigned char)strtoul(pair, NULL, 16);
    }
    return count;
}

static void cap(int resource, rlim_t most) {
    struct rlimit limit;
    getrlimit(resource, &limit);
    if (most < limit.rlim_max) limit.rlim_max = most;
    limit.rlim_cur = limit.rlim_max;
    if (setrlimit(resource, &limit) != 0) _exit(1);
}

static void confine(const char *hex) {
    static struct sock_filter code[BPF_MAXINSNS];
    struct sock_fprog filter = {(unsigned short)(from_hex(hex, code) / sizeof *code), code};
    for (size_t at = 0; at < filter.len; at++) {
        if (code[at].k == OWN_PID) code[at].k = (unsigned)getpid();
    }
    if (prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) != 0) _exit(1);
}

static void enter(char *request, const int *descriptors) {
    const char *memory = strsep(&request, " "), *file_size = strsep(&request, " "), *filter = strsep(&request, " ");
    char *folder = strsep(&request, " ");
    bool is_confined = strcmp(filter, "-") != 0;
    for (int at = 0; at < DESCRIPTORS; at++) dup2(descriptors[at], at);
    for (int at = 0; at < DESCRIPTORS; at++) {
        if (descriptors[at] >= DESCRIPTORS) close(descriptors[at]);
    }
    setpgid(0, 0);
    folder[from_hex(folder, folder)] = 0;
    if (chdir(folder) != 0) _exit(1);
    // The grader watches what is really used. This only has a vast request fail alike on every machine, and the
    // sanitisers' reservations fit under no such limit.
    if (!SANITIZED) cap(RLIMIT_AS, strtoull(memory, NULL, 10) + ((rlim_t)UNTOUCHED_GB << 30));
    cap(RLIMIT_FSIZE, strtoull(file_size, NULL, 10));
    // Or else to touch one byte could count as megabytes, depending on the machine.
    prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (is_confined) confine(filter);
}

static void supervise(pid_t fork) {
    char byte;
    int status = 0;
    bool is_heard = send(CONTROL, &fork, sizeof fork, MSG_NOSIGNAL) > 0 && read(CONTROL, &byte, 1) > 0;
    kill(fork, SIGKILL);
    killpg(fork, SIGKILL);
    waitpid(fork, &status, 0);
    if (!is_heard || send(CONTROL, &status, sizeof status, MSG_NOSIGNAL) < 0) _exit(0);
}

void fork_on_demand(void) {
    // A fork could open our log through /proc, and leave a message there for a later one.
    int nowhere = open("/dev/null", O_RDWR);
    for (int descriptor = 0; descriptor < 3; descriptor++) dup2(nowhere, descriptor);
    close(nowhere);
    for (;;) {
        static char request[1 << 14];
        int descriptors[DESCRIPTORS];
        _Alignas(struct cmsghdr) char ancillary[CMSG_SPACE(sizeof descriptors)];
        struct iovec buffer = {request, sizeof request - 1};
        struct msghdr message = {
            .msg_iov = &buffer, .msg_iovlen = 1, .msg_control = ancillary, .msg_controllen = sizeof ancillary};
        ssize_t length = recvmsg(CONTROL, &message, 0);
        if (length <= 0 || !CMSG_FIRSTHDR(&message)) _exit(0);
        request[length] = 0;
        memcpy(descriptors, CMSG_DATA(CMSG_FIRSTHDR(&message)), sizeof descriptors);
        pid_t child = fork();
        if (child < 0) _exit(1);
        if (child == 0) {
            enter(request, descriptors);
            return;
        }
        for (int at = 0; at < DESCRIPTORS; at++) close(descriptors[at]);
        supervise(child);
    }
}
