limits: {time_ms: 1000}
rules:
  - name: Adds
    cases:
      small: {stdin: "1\n2", stdout: "3"}
  - name: May Ask
    ignore_prompts: true
    cases:
      small: {stdin: "5\n6", stdout: "11"}
