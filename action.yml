name: slanglens
description: Installs slanglens, checks the Slang shaders of a repository, and shows each finding on the pull request.
inputs:
  arguments:
    description: The command and its flags, separated by spaces. Leave it empty to only put slanglens on the PATH.
    default: check --format github
runs:
  using: composite
  steps:
    - shell: bash
      env:
        GH_TOKEN: ${{ github.token }}
        REPOSITORY: ${{ github.action_repository }}
      run: bash "$GITHUB_ACTION_PATH/scripts/install-release" "$REPOSITORY" "$RUNNER_TEMP/slanglens" >>"$GITHUB_PATH"
    - if: inputs.arguments != ''
      shell: bash
      env:
        ARGUMENTS: ${{ inputs.arguments }}
      run: |
        read -r -d '' -a words <<<"$ARGUMENTS" || true
        slanglens "${words[@]}"
