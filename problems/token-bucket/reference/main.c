#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Buckets count thousandths of a token, so they gain exactly `rate` of them each millisecond.
enum { SCALE = 1000, CHAINS = 1 << 16 };

struct bucket {
    struct bucket *next;
    long long level, updated;
    char client[];
};

static struct bucket *chains[CHAINS];

static struct bucket *bucket_of(const char *client, long long full, long long now) {
    unsigned hash = 0;
    for (const char *at = client; *at; at++) {
        hash = 31 * hash + (unsigned char)*at;
    }
    struct bucket **place = &chains[hash % CHAINS];
    while (*place && strcmp((*place)->client, client) != 0) {
        place = &(*place)->next;
    }
    if (!*place) {
        *place = malloc(sizeof **place + strlen(client) + 1);
        **place = (struct bucket){.level = full, .updated = now};
        strcpy((*place)->client, client);
    }
    return *place;
}

int main(void) {
    long long capacity, rate;
    if (scanf("%lld %lld", &capacity, &rate) != 2) {
        return 1;
    }
    long long full = capacity * SCALE, allowed = 0, requests = 0, now, cost;
    for (char client[256]; scanf("%lld %255s %lld", &now, client, &cost) == 3; requests++) {
        struct bucket *bucket = bucket_of(client, full, now);
        long long level = bucket->level + (now - bucket->updated) * rate;
        bucket->level = level < full ? level : full;
        bucket->updated = now;
        if (bucket->level >= cost * SCALE) {
            bucket->level -= cost * SCALE;
            allowed++;
            printf("allow %lld\n", bucket->level / SCALE);
        } else {
            printf("deny %lld\n", bucket->level / SCALE);
        }
    }
    printf("allowed %lld of %lld\n", allowed, requests);
}
