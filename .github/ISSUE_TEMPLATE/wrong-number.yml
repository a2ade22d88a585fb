name: A wrong number or an unread file
description: A figure differs from the tool's own, or a file is not understood.
labels: [bug, numbers]
body:
  - type: input
    id: tool
    attributes:
      label: Which tool wrote the file?
      description: Its version, command line and locale.
    validations: { required: true }
  - type: textarea
    id: numbers
    attributes:
      label: What does pmemdash show, and what is right?
      description: Say how you worked out the right figure. The output of `pmemdash parse FILE` helps.
    validations: { required: true }
  - type: textarea
    id: file
    attributes:
      label: The file
      description: Attach the smallest one that shows it. Leave out anything private, since it may become a test fixture.
