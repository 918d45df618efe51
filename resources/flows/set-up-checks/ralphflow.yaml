name: set-up-checks
description: An agent proposes checks, Ralph Studio tries them out, and you accept them.
version: 1
views: []
loops:
  checks-loop:
    name: Checks
    prompt: prompt.md
    items: once
    stages:
      - name: propose
        role: developer
        resume: true
        proposes_checks: true
        check: all
        approve: These checks pass, and they fail when the code is broken. Should they become your project's checks?
        commit: true
        max_visits: 5
