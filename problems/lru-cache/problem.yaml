# yaml-language-server: $schema=../problem.schema.json
title: Least Recently Used Cache
difficulty: medium
topics: [hash maps, caching]
languages: [python, rust, javascript, typescript, java, cpp]

interface: |
  class LRUCache:
      def __init__(self, capacity: int) -> None
      def get(self, key: str) -> int | None
      def put(self, key: str, value: int) -> None
      def size(self) -> int

setup: cache = LRUCache(2)
examples: [the oldest key goes, a read saves a key, a capacity of zero]

rules:
  - name: Stored Values Come Back
    hint: 0 is a value like any other. Only a key that is not in the cache gives None.
    cases:
      two keys: |
        cache.put("a", 1) -> None
        cache.put("b", 2) -> None
        cache.get("a") -> 1
        cache.get("b") -> 2
      reading twice: |
        cache.put("a", 1)
        cache.get("a") -> 1
        cache.get("a") -> 1
      zero and below: |
        cache.put("a", 0)
        cache.put("b", -1)
        cache.get("a") -> 0
        cache.get("b") -> -1

  - name: Missing Keys Give None
    hint: Check that the key is there before you touch it. Asking for a missing key changes nothing.
    cases:
      an empty cache: |
        cache.get("a") -> None
        cache.size() -> 0
      another key: |
        cache.put("a", 1)
        cache.get("A") -> None
        cache.size() -> 1

  - name: A Full Cache Drops Its Oldest Key
    points: 2
    hint: When a new key does not fit, remove the one key that has gone unused the longest.
    cases:
      the oldest key goes: |
        cache.put("a", 1)
        cache.put("b", 2)
        cache.put("c", 3)
        cache.get("a") -> None
        cache.get("b") -> 2
        cache.get("c") -> 3
      the size stops at the capacity: |
        cache.put("c", 1)
        cache.put("b", 2)
        cache.size() -> 2
        cache.put("a", 3)
        cache.size() -> 2
        cache.get("c") -> None
      room for one: |
        small = LRUCache(1)
        small.put("a", 1)
        small.put("b", 2)
        small.get("a") -> None
        small.get("b") -> 2

  - name: Reading Counts As Use
    hint: A get that finds its key makes that key the most recently used.
    cases:
      a read saves a key: |
        cache.put("a", 1)
        cache.put("b", 2)
        cache.get("a") -> 1
        cache.put("c", 3)
        cache.get("a") -> 1
        cache.get("b") -> None
      the latest read matters, not the number of reads: |
        cache.put("a", 1)
        cache.put("b", 2)
        cache.get("b") -> 2
        cache.get("b") -> 2
        cache.get("a") -> 1
        cache.put("c", 3)
        cache.get("b") -> None

  - name: Updating Replaces In Place
    hint: A key that is already there needs no more room, so nothing is removed.
    cases:
      a new value: |
        cache.put("a", 1)
        cache.put("a", 2)
        cache.get("a") -> 2
        cache.size() -> 1
      in a full cache: |
        cache.put("a", 1)
        cache.put("b", 2)
        cache.put("b", 3)
        cache.get("a") -> 1
        cache.get("b") -> 3

  - name: Updating Counts As Use
    hint: A put makes its key the most recently used. Assigning to an existing key does not move it in a dict or Map.
    cases:
      an update saves a key: |
        cache.put("a", 1)
        cache.put("b", 2)
        cache.put("a", 3)
        cache.put("c", 4)
        cache.get("a") -> 3
        cache.get("b") -> None
      even with the same value: |
        cache.put("a", 1)
        cache.put("b", 2)
        cache.put("a", 1)
        cache.put("c", 3)
        cache.get("a") -> 1

  - name: Capacity Below One Rejected
    hint: Check the capacity in the constructor.
    setup: []
    cases:
      a capacity of zero: LRUCache(0) -> raises(ValueError)
      a negative capacity: LRUCache(-3) -> raises(ValueError)

  - name: Caches Share No State
    twice: true
    hint: Keep the capacity and the entries on the instance, and create them in the constructor.
    cases:
      a new cache starts empty: |
        cache.size() -> 0
        cache.put("a", 1)
      two caches at once: |
        cache.put("a", 1)
        other = LRUCache(1)
        other.put("a", 2)
        cache.put("b", 3)
        cache.get("a") -> 1
        other.get("a") -> 2

  - name: Agrees With The Reference
    points: 2
    hint: Work through the calls on paper, listing the keys from least to most recently used.
    setup: cache = LRUCache(any.int(1, 4))
    generate:
      cases: 50
      repeat: 60
      steps: |
        any.step(
            cache.put(any.of("a", "b", "c", "d", "e"), any.int(0, 9)),
            cache.get(any.of("a", "b", "c", "d", "e")),
            cache.size(),
        )

wrong:
  zero-is-missing.js: [Stored Values Come Back, Agrees With The Reference]
  miss-raises.py: [Missing Keys Give None, Agrees With The Reference]
  drops-the-newest.py: [A Full Cache Drops Its Oldest Key, Agrees With The Reference]
  reads-do-not-count.py: [Reading Counts As Use, Agrees With The Reference]
  drops-on-update.py: [Updating Replaces In Place, Agrees With The Reference]
  updates-do-not-count.py: [Updating Counts As Use, Agrees With The Reference]
  any-capacity.py: [Capacity Below One Rejected]
  shared-state.py: [Caches Share No State]
