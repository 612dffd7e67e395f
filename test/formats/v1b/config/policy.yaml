policy:
  commands:
    terraform: deny
