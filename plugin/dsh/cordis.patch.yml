- insert:
    - id: kedge
      name: dsh-kedge
