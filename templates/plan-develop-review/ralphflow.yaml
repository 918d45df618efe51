name: plan-develop-review
description: One change is planned, built, reviewed with fresh eyes and saved.
version: 1
views: [trackers, plan, issues, checkpoints, logs]
loops:
  workflow-loop:
    order: 0
    name: Plan, build and review
    prompt: 00-workflow-loop/prompt.md
    tracker: 00-workflow-loop/tracker.md
    items: once
    input: What should be built?
    stages:
      - name: plan
        role: planner
        prompt: |
          Read the code that this touches, and plan the work without changing anything. Number the steps, keep each small
          enough to check alone, and name its files in backticks. List every file that will change, and each risk as
          "risk: what to do about it". End with how the result will be verified.
        document: Plan
        sections: [Steps, Files, Risks]
        approve: Should it be built this way?
        checkpoint: planning_complete
      - name: develop
        role: developer
        prompt: |
          See how far the plan has come, and carry it on, with tests. Where the code shows that a step is wrong, do what the
          request needs and say so. Report "continue" while steps are left.
        check: all
        max_visits: 3
        checkpoint: iteration_N
      - name: review
        role: reviewer
        prompt: |
          You did not write this change, and its author's account is only a claim. Read the uncommitted changes, new files
          included, and change nothing. Look for parts of the request that are missing, wrong behaviour, security holes,
          departures from the project's style, and missing tests or documentation. Report "done" if nothing has to change.
          Otherwise report "fail", with "findings" as a list: one entry for each issue, with its file and line.
        on_fail: fix
        next: commit
        max_visits: 2
        checkpoint: review_complete
      - name: fix
        role: developer
        prompt: Resolve each finding of the review. If one is mistaken, leave the code alone and say why.
        check: all
        next: review
      - name: commit
        role: developer
        prompt: |
          Read the uncommitted changes and write their commit message. Your summary becomes its body, so say why the change
          was made. Change no file, unless a failure below calls for it.
        check: all
        commit: true
        commit_style: conventional
        max_visits: 3
        checkpoint: commit_ready
