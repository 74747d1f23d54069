// The descriptors that the grader gave us, and the marks that tell it what has been printed.

#include "harness.h"

#include <dlfcn.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { FIRST_ROOM = 1 << 16, MAX_LINE = 1024 };

static struct region reply;
static bool marks_reads;
/// What `stdin` was, while a stream of ours stands in for it.
static FILE *real_stdin;

void *extend(struct region *region, size_t size) {
    if (region->used + size > region->room) {
        size_t room = 2 * (region->used + size) + FIRST_ROOM;
        void *start = region->start ? mremap(region->start, region->room, room, MREMAP_MAYMOVE)
                                    : mmap(NULL, room, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (start == MAP_FAILED) out_of_memory();
        region->start = start;
        region->room = room;
    }
    region->used += size;
    return region->start + region->used - size;
}

bool ring(void) {
    char byte = '-';
    return write(BELL, &byte, 1) == 1 && read(BELL, &byte, 1) == 1;
}

char *read_request(void) {
    struct stat file;
    if (fstat(REQUESTS, &file) != 0) _exit(1);
    size_t size = (size_t)file.st_size;
    char *request = mmap(NULL, size + 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (request == MAP_FAILED) out_of_memory();
    if (pread(REQUESTS, request, size, 0) != file.st_size) _exit(1);
    // A report of having no memory left needs this.
    extend(&reply, 1);
    discard_reply();
    return request;
}

void put(const char *json) { memcpy(extend(&reply, strlen(json)), json, strlen(json)); }

void put_format(const char *format, ...) {
    char json[128];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(json, sizeof json, format, arguments);
    va_end(arguments);
    put(json);
}

/// The length of the UTF-8 character that `text` starts with, or 0 if it starts with none.
static size_t character_length(const unsigned char *text, size_t left) {
    unsigned first = text[0];
    size_t length = first < 0x80 ? 1 : first < 0xc2 ? 0 : first < 0xe0 ? 2 : first < 0xf0 ? 3 : first < 0xf5 ? 4 : 0;
    if (length > left) return 0;
    for (size_t at = 1; at < length; at++) {
        unsigned least = at > 1 ? 0x80 : first == 0xe0 ? 0xa0 : first == 0xf0 ? 0x90 : 0x80;
        unsigned most = at > 1 ? 0xbf : first == 0xed ? 0x9f : first == 0xf4 ? 0x8f : 0xbf;
        if (text[at] < least || text[at] > most) return 0;
    }
    return length;
}

void put_text(const char *text, size_t length) {
    put("\"");
    for (const unsigned char *at = (const unsigned char *)text, *end = at + length; at < end;) {
        size_t size = character_length(at, (size_t)(end - at));
        if (size == 0 || *at < ' ' || *at == '"' || *at == '\\') {
            put_format("\\u%04x", size == 0 ? 0xfffd : *at);
            at++;
        } else {
            for (char *copy = extend(&reply, size); size > 0; size--) *copy++ = (char)*at++;
        }
    }
    put("\"");
}

void discard_reply(void) { reply.used = 0; }

static void send_bytes(const char *bytes, size_t count) {
    for (ssize_t written; count > 0 && (written = write(REPLIES, bytes, count)) > 0; count -= (size_t)written) {
        bytes += written;
    }
}

/// Says how long the output is, unless that is what was `last` said.
static void mark(const char *name, off_t *last) {
    // Without the lock, which a thread that has crashed may hold.
    fflush_unlocked(stdout);
    flush_streams();
    off_t length = lseek(STDOUT_FILENO, 0, SEEK_END);
    if (length >= 0 && length != *last) {
        char line[64];
        send_bytes(line, (size_t)snprintf(line, sizeof line, "{\"%s\":%lld}\n", name, (long long)length));
        *last = length;
    }
}

void send_reply(void) {
    static off_t printed;
    mark("printed", &printed);
    put("\n");
    send_bytes(reply.start, reply.used);
    discard_reply();
}

/// Takes the place of the C library's, to see when the submission asks for input.
ssize_t read(int from, void *buffer, size_t size) {
    static off_t marked;
    if (from != STDIN_FILENO || !marks_reads) return syscall(SYS_read, from, buffer, size);
    mark("read", &marked);
    // A line at a time, as from a terminal, so that each prompt comes here.
    ssize_t count = syscall(SYS_read, from, buffer, size < MAX_LINE ? size : MAX_LINE);
    const char *line_end = count > 0 ? memchr(buffer, '\n', (size_t)count) : NULL;
    ssize_t kept = line_end ? line_end + 1 - (char *)buffer : count;
    return lseek(from, kept - count, SEEK_CUR) >= 0 ? kept : count;
}

static ssize_t read_for_stdio(void *cookie, char *buffer, size_t size) {
    (void)cookie;
    return read(STDIN_FILENO, buffer, size);
}

/// Takes the place of the C library's, which cannot reopen a stream of ours.
FILE *freopen(const char *path, const char *mode, FILE *stream) {
    if (real_stdin && stream == stdin) {
        stream = stdin = real_stdin;
        real_stdin = NULL;
        marks_reads = false;
        prepare_streams();
    }
    __typeof__(freopen) *next = dlsym(RTLD_NEXT, "freopen");
    return next(path, mode, stream);
}

void watch_input(bool marks_prompts) {
    marks_reads = marks_prompts;
    if (marks_prompts) {
        // The library's own streams do not go through `read`.
        real_stdin = stdin;
        stdin = fopencookie(NULL, "r", (cookie_io_functions_t){.read = read_for_stdio});
        stdin->_fileno = STDIN_FILENO;
    }
    // In a conversation it behaves as at a terminal, where reading shows what has been printed. Not in a contest.
    if (SANITIZED && lseek(STDIN_FILENO, 0, SEEK_CUR) < 0) {
        setvbuf(stdin, NULL, _IOLBF, 0);
        setvbuf(stdout, NULL, _IOLBF, 0);
    }
    prepare_streams();
}
