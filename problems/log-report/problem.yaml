# yaml-language-server: $schema=../problem.schema.json
title: Request Log Report
difficulty: easy
topics: [files, command line, hash maps]
languages: [python, rust, javascript]

examples: [two paths, no arguments]

rules:
  - name: Requests Counted By Path
    points: 2
    hint: Keep one entry for each path, whatever the method.
    cases:
      two paths:
        args: [requests.log, report.csv]
        files:
          requests.log: |
            GET /home 200 12
            GET /about 200 5
            POST /home 200 30
        writes:
          report.csv: |
            path,requests,errors,slowest_ms
            /home,2,0,30
            /about,1,0,5
        stdout: 3 requests, 0 skipped
      an empty log under another name:
        args: [monday.txt, out.csv]
        files: {monday.txt: ""}
        writes: {out.csv: "path,requests,errors,slowest_ms"}
        stdout: 0 requests, 0 skipped

  - name: Errors Start At 400
    hint: A status of 400 is already an error, and 399 is not.
    cases:
      on both sides of it:
        args: [requests.log, report.csv]
        files:
          requests.log: |
            GET /a 399 1
            GET /a 400 1
            GET /a 503 1
        writes:
          report.csv: {contains: "/a,3,2,1"}

  - name: Times Compared As Numbers
    hint: As text, "9" comes after "100". Turn each time into a number first.
    cases:
      nine and a hundred:
        args: [requests.log, report.csv]
        files:
          requests.log: |
            GET /a 200 100
            GET /a 200 9
        writes:
          report.csv: {contains: "/a,2,0,100"}

  - name: Busiest Path First
    hint: Sort by the number of requests, from most to fewest, and then by the path.
    cases:
      a tie for second place:
        args: [requests.log, report.csv]
        files:
          requests.log: |
            GET /b 200 1
            GET /a 200 1
            GET /c 200 1
            GET /c 200 1
        writes:
          report.csv: {contains: ["/c,", "/a,", "/b,"]}

  - name: Broken Lines Skipped
    partial: true
    points: 3
    hint: Check the number of parts before you use them, and the digits before you convert them.
    cases:
      too few parts:
        args: [requests.log, report.csv]
        files: {requests.log: "GET /a 200 1\nGET /a 200\n"}
        stdout: 1 requests, 1 skipped
      a time that is no number:
        args: [requests.log, report.csv]
        files: {requests.log: "GET /a 200 fast\nGET /a 200 1\n"}
        stdout: 1 requests, 1 skipped
      blank lines:
        args: [requests.log, report.csv]
        files: {requests.log: "\nGET /a 200 1\n  \n"}
        stdout: 1 requests, 0 skipped

  - name: Odd Paths Quoted
    hint: A comma inside a field would start a new column, unless the field is in quotes.
    cases:
      a comma and a quote:
        args: [requests.log, report.csv]
        files:
          requests.log: |
            GET /find?q=a,b 200 7
            GET /say/"hi" 200 8
        writes:
          report.csv: |
            path,requests,errors,slowest_ms
            "/find?q=a,b",1,0,7
            "/say/""hi""",1,0,8

  - name: Misuse Explained
    hint: Check the arguments before you use them, and catch the error from opening the log.
    cases:
      no arguments:
        args: []
        exit: 2
        stderr: {contains: Usage}
      a log that is not there:
        args: [absent.log, report.csv]
        exit: 1
        stderr: {contains: absent.log, lacks: FileNotFoundError}

  - name: A Whole Day
    points: 2
    hidden: true
    hint: This is a longer log, with all that the other rules have.
    cases:
      five hundred lines:
        args: [day.log, report.csv]
        files: {day.log: {from: data/day.log}}
        writes: {report.csv: {from: reference}}
        stdout: {from: reference}

wrong:
  counts-by-method.py: [Requests Counted By Path]
  errors-above-400.py: [Errors Start At 400, A Whole Day]
  times-as-text.js: [Times Compared As Numbers, A Whole Day]
  ties-unsorted.py: [Busiest Path First]
  trusts-every-line.py: [Broken Lines Skipped, A Whole Day]
  never-quotes.py: [Odd Paths Quoted, A Whole Day]
  exits-with-0.py: [Misuse Explained]
