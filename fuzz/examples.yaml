# Seeds for the formats of which the repository has no file. `run.py` reads each key's text.

values: |
  {"value":["list",1,2.5,null,true,"a\nb",["int","-ff"],["float","nan"],["bytes","00ff"]]}
  {"value":["list",["tuple",1,2],["set",1,"a"],["array",["array",1,2],["array",3,4]]]}
  {"value":["dict","a",["record","x",1],"b",["other","<f>"]]}
  {"value":["also",["object","Point","x",1,"y",["member","Colour","RED"]],["tuple",1]]}
  {"value":["nodes","Node",["list","value","next"],1,1,2,0]}
  {"value":["nodes","Node",["list","value","left","right"],1,1,2,2,null,null,3,null,null]}
  {"value":["standard","Decimal","1.50"]}
  {"value":["standard","date",2027,1,3]}
  {"value":"one line\nand another"}
  Name? Total: 1.0005 (3 items)

said: |
  ./main.cpp: In function 'int get(int)':
  ./main.cpp:3:5: error: 'x' was not declared in this scope
  ./main.cpp:4:12: warning: address of local variable 'a' returned [-Wreturn-local-addr]
  .grade-stub-1:2:1:   required from here
  /usr/bin/ld: main.cpp:7: undefined reference to `vtable for A'

  {"level":"error","message":"can't find crate for `a`","code":{"code":"E0463"},"children":[],"spans":[{"file_name":"main.rs","line_start":2,"is_primary":true,"text":[]}]}

  {"raised":{"kind":"panic","message":"index out of bounds","trace":"main.rs:9:9","frames":[{"file":"main.cpp","line":3}]}}

  {"raised":{"cause":"accident","kind":"java.lang.NullPointerException","message":"a","unknown":"b"}}

  KEYBOARD_INTERRUPT
      at get (main.js:3:5)
  <grade: stopped at>
  -- stopped at --
  main.rs:3:5
  grade-interrupted 1

  AAAA,CACA;AAAA,IAEA

package: |
  ==> problem.yaml
  name: Sum
  ==> problem_statement/problem.en.tex
  \problemname{Sum} Add $a$ and $b$.
  ==> data/sample/1.in
  ==> data/sample/1.ans
  ==> data/secret/a/1.in
  ==> data/secret/a/1.ans

results: |
  {"version":1,"students":[{"name":"s1","lms":"canvas","id":"11"}],
  "problems":[{"id":"p","title":"P","rules":[{"name":"A","points":8,"hidden":false},{"name":"B","points":2,"hidden":false,"manual":true}]}],
  "results":[{"student":"s1","problem":"p","status":"failed","score":4,"max_score":10,"rules":[{"name":"B","verdict":"unmarked","max_score":2},
  {"name":"A","verdict":"wrong-answer","score":4,"max_score":8,"failures":[{"case":"c","step":"f(1)","expected":"2","actual":"3"}]}]}]}

sheets: |
  student,problem,rule,points,comment
  s1,p,B,1.5,"Good, but long"

  Student,ID,SIS Login ID,Section,Lab (55)
  Points Possible,,,,20.00
  "One, S",11,s1,,3

  Identifier,Full name,Status,Grade,Maximum grade,Feedback comments
  Participant 11,s1,,,20,

  Last Name,First Name,Username,Student ID,Lab [Total Pts: 20 Score] |55
  One,S,s1,11,

  OrgDefinedId,Username,Lab Points Grade <Numeric MaxPoints:20>,End-of-Line Indicator
  #11,#s1,,#

names: |
  leeann_LATE_101_2001_lru-cache-1.py
  Ann Lee_101_assignsubmission_file/lru-cache/main.py
  Lab_1_alee_attempt_2027-01-03-23-59-01_lru-cache.py
  101-20 - Ann Lee - Oct 3, 2027 1159 PM/lru-cache (1).py
  lab-submissions/lab-ann-1/lru-cache/main.py

gradescope: |
  ==> submission_metadata.yml
  submission_1:
    :submitters:
    - {":name": Ann Lee, ":sid": 11, ":email": ann@example.com}
