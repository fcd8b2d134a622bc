- insert:
    - id: te-package
      name: dsh-plugin-te
