# yaml-language-server: $schema=../problem.schema.json
title: Replay a Log Through a Token Bucket
difficulty: medium
topics: [input and output, simulation, rate limiting]
languages: [python, rust, javascript, typescript, java, cpp, c]

examples: [a burst empties the bucket, half a token and half again]

rules:
  - name: Requests Spend Tokens
    hint: A bucket starts full, and a request may take its very last token.
    cases:
      a burst empties the bucket:
        stdin: |
          3 1
          0 alice 1
          0 alice 2
          0 alice 1
        stdout: |
          allow 2
          allow 0
          deny 0
          allowed 2 of 3
      the smallest bucket:
        stdin: |
          1 1
          0 alice 1
        stdout: |
          allow 0
          allowed 1 of 1

  - name: Denied Requests Cost Nothing
    hint: Take tokens out only when the bucket holds enough for the whole request.
    cases:
      a cheaper request still fits:
        stdin: |
          5 1
          0 alice 3
          0 alice 3
          0 alice 1
        stdout: |
          allow 2
          deny 2
          allow 1
          allowed 2 of 3
      more than a full bucket:
        stdin: |
          2 1
          0 alice 3
        stdout: |
          deny 2
          allowed 0 of 1

  - name: Buckets Refill Up To Capacity
    hint: Add tokens for the milliseconds since the client's last request, but never go above the capacity.
    cases:
      two seconds later:
        stdin: |
          10 3
          0 alice 9
          2000 alice 1
          3000 alice 1
        stdout: |
          allow 1
          allow 6
          allow 8
          allowed 3 of 3
      a long wait only fills the bucket:
        stdin: |
          4 2
          0 alice 3
          60000 alice 1
          60000 alice 1
        stdout: |
          allow 1
          allow 3
          allow 2
          allowed 3 of 3

  - name: Parts Of A Token Add Up
    points: 2
    hint: Count thousandths of a token in an integer. Dividing early loses them, and floats get them slightly wrong.
    cases:
      half a token and half again:
        stdin: |
          5 1
          0 alice 4
          500 alice 1
          1000 alice 1
        stdout: |
          allow 1
          allow 0
          allow 0
          allowed 3 of 3
      a thousandth short:
        stdin: |
          5 1
          0 alice 3
          999 alice 1
        stdout: |
          allow 2
          allow 1
          allowed 2 of 2
      tenths make a whole:
        stdin: |
          5 1
          0 alice 1
          100 alice 1
          1000 alice 1
        stdout: |
          allow 4
          allow 3
          allow 3
          allowed 3 of 3

  - name: Clients Have Their Own Buckets
    hint: For each client, keep both the tokens and the time of the last request.
    cases:
      a newcomer starts full:
        stdin: |
          3 1
          0 alice 2
          0 bob 1
          0 Alice 1
        stdout: |
          allow 1
          allow 2
          allow 2
          allowed 3 of 3
      refilling while another client is served:
        stdin: |
          9 1
          0 alice 8
          2000 bob 1
          3000 alice 1
        stdout: |
          allow 1
          allow 8
          allow 3
          allowed 3 of 3

  - name: An Empty Log Has A Summary
    hint: Print the last line even when there are no requests.
    cases:
      only the settings:
        stdin: |
          5 1
        stdout: |
          allowed 0 of 0

  - name: Sample Logs
    hint: The logs are in the problem's data/sample folder. Line N of the output answers line N + 1 of the log.
    data: data/sample

  - name: Longer Logs
    points: 2
    hidden: true
    hint: If every other rule passes, check the bounds in the statement. Times need more than 32 bits.
    data: data/hidden

wrong:
  keeps-the-last-token.py: [Requests Spend Tokens, Sample Logs, Longer Logs]
  charges-denied-requests.py: [Denied Requests Cost Nothing, Sample Logs, Longer Logs]
  overfills.py: [Buckets Refill Up To Capacity, Sample Logs, Longer Logs]
  whole-tokens-only.py: [Parts Of A Token Add Up, Sample Logs, Longer Logs]
  floats.py: [Parts Of A Token Add Up]
  one-bucket-for-all.py: [Clients Have Their Own Buckets, Sample Logs, Longer Logs]
  silent-when-empty.py: [An Empty Log Has A Summary]
  32-bit-times.rs: [Longer Logs]
