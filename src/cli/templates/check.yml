# Proves every problem on each push.
# Set the repository variable GRADE_REPOSITORY to the Git URL that you install grade from.
name: Check the problems
on: [push, pull_request]
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - name: Install grade
        env:
          GRADE_REPOSITORY: ${{ vars.GRADE_REPOSITORY }}
        run: cargo install --locked --no-default-features --git "${GRADE_REPOSITORY:?Set this repository variable to the Git URL of grade}"
      - run: grade check --format github
