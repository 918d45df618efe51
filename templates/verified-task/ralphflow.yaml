name: verified-task
description: One agent keeps trying until the project's checks pass, and the work is saved.
version: 1
views: [trackers, history]
turn_budget: 2.00
loops:
  task-loop:
    order: 0
    name: Task
    prompt: 00-task-loop/prompt.md
    tracker: 00-task-loop/tracker.md
    items: once
    input: What should be done?
    stages:
      - name: work
        role: developer
        resume: true
        skills: [tdd, debugging, brief-patterns, security-patterns, testing-strategy]
        first_prompt: |
          Break the task into a to-do list, with your to-do tool if you have one, and keep it up to date as you go.

          Work test-first: write a test for the next behaviour and see it fail, make it pass, then tidy up. For a bug, begin with a test that reproduces it.
        retry_prompt: |
          This is try {{VISIT}} of {{MAX_VISITS}}. The earlier changes are still in place, and why they were sent back is below. Debug in four steps:

          1. Reproduce the failure, and read all that it says.
          2. Trace it to its root cause, comparing with code that works.
          3. State one hypothesis, and try it with the smallest experiment.
          4. Mend the cause, keep a test that covers it, and run the checks.
        escalate_at: 3
        check: all
        commit: true
        max_visits: 10
