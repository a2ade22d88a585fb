name: Something does not work
description: An error, a run that hangs, or a page that misbehaves.
labels: [bug]
body:
  - type: textarea
    id: what
    attributes:
      label: What did you do, and what happened?
      description: Give the commands or clicks, what you expected, and the message that you got.
    validations: { required: true }
  - type: input
    id: version
    attributes:
      label: Version or commit, and operating system
    validations: { required: true }
  - type: dropdown
    id: start
    attributes:
      label: How do you run it?
      options: [make run, pmemdash up from a wheel or git URL, docker compose, Another way]
  - type: textarea
    id: logs
    attributes:
      label: Logs
      description: From `logs/` in the data folder, or `docker compose logs`. Remove host names, tokens and set-up links.
      render: text
