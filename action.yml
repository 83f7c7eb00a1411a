name: ts-surety
description: Proves a project's entries, uploads the findings as SARIF, and posts how a pull request changes the guarantees.
inputs:
  working-directory:
    description: The folder that has ts-surety installed. The other paths start here.
    default: "."
  project:
    description: A tsconfig or its folder.
    default: "."
  out:
    description: The folder that the build attests. Without it, no guarantees are compared.
    default: ""
  install:
    description: The shell command that installs the dependencies of the base commit.
    default: npm ci
  build:
    description: The shell command that builds, run on both the pull request and its base.
    default: npm run build
  only-tighter:
    description: With "true", fails unless the pull request only tightens the guarantees.
    default: "false"
  sarif:
    description: With "false", uploads nothing, as for a repository without code scanning.
    default: "true"
  token:
    description: For the comment. Only that step is given it.
    default: ${{ github.token }}

runs:
  using: composite
  steps:
    - id: check
      name: Prove the entries
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      run: node "$GITHUB_ACTION_PATH/action/check.mjs"
      env:
        PROJECT: ${{ inputs.project }}

    - name: Upload the findings
      if: ${{ !cancelled() && steps.check.outputs.sarif && inputs.sarif != 'false' }}
      uses: github/codeql-action/upload-sarif@v4
      with:
        sarif_file: ${{ steps.check.outputs.sarif }}
        category: ts-surety:${{ inputs.working-directory }}:${{ inputs.project }}

    - id: diff
      name: Compare the guarantees with the base
      if: ${{ inputs.out && github.event_name == 'pull_request' }}
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      run: node "$GITHUB_ACTION_PATH/action/diff.mjs"
      env:
        BASE: ${{ github.event.pull_request.base.sha }}
        OUT: ${{ inputs.out }}
        INSTALL: ${{ inputs.install }}
        BUILD: ${{ inputs.build }}
        ONLY_TIGHTER: ${{ inputs.only-tighter }}

    - name: Post the comparison
      if: ${{ !cancelled() && steps.diff.outputs.markdown }}
      shell: bash
      run: node "$GITHUB_ACTION_PATH/action/comment.mjs"
      env:
        MARKDOWN: ${{ steps.diff.outputs.markdown }}
        SUBJECT: ${{ inputs.working-directory }}/${{ inputs.out }}
        PULL_REQUEST: ${{ github.event.pull_request.number }}
        HEAD: ${{ github.event.pull_request.head.sha }}
        TOKEN: ${{ inputs.token }}
