name: An idea
description: A format, workload, hypervisor or view that you miss.
labels: [enhancement]
body:
  - type: textarea
    id: question
    attributes:
      label: What are you trying to find out?
    validations: { required: true }
  - type: textarea
    id: today
    attributes:
      label: How do you do it today?
      description: Name the tools, and attach a sample of their output if you can.
