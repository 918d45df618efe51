name: plan-tasks
description: An agent turns what you asked for into tasks, which you edit before any of them runs.
version: 1
views: []
loops:
  plan-loop:
    name: Plan
    prompt: prompt.md
    items: once
    scratch: true
    stages:
      - name: plan
        role: planner
        resume: true
        produces: { proposal: true, min: 1, max: 30 }
        max_visits: 4
