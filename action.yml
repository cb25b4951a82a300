name: storyshot
description: Visual tests for Storybook, Ladle and Histoire. Compares and reports; never accepts or pushes.
branding:
  icon: camera
  color: purple

inputs:
  catalog:
    description: A built folder or a URL. Left out, the config's, else a usual output folder.
    default: ""
  working-directory:
    description: The catalog's project. Other paths start here.
    default: "."
  config:
    description: The config file, if it is not storyshot.yaml.
    default: ""
  baselines:
    description: The folder of baselines, if it is not the config's.
    default: ""
  verify-only:
    description: "'true' makes the run verify-only. A merge queue's run is, whatever this says."
    default: "false"
  shard:
    description: I/N. Shoots one part of the catalog, for a later job to merge.
    default: ""
  merge:
    description: "'true' shoots nothing, but downloads this run's shards and gives their verdict."
    default: "false"
  connect:
    description: Playwright servers whose browsers to use, one URL a line.
    default: ""
  args:
    description: More options for `storyshot run`, quoted as in a POSIX shell but never expanded.
    default: ""
  cache:
    description: "'false' keeps no reuse cache between runs. A verify-only run never does."
    default: "true"
  comment:
    description: "'true' keeps one comment on the pull request up to date. Needs `pull-requests: write`."
    default: "false"
  github-token:
    description: The workflow's or a GitHub App's token, for the comment alone.
    default: ${{ github.token }}
  artifact-name:
    description: The name of the results artifact. Give each catalog of a workflow its own.
    default: storyshot-results
  retention-days:
    description: How long the artifact is kept. Left out, the repository's setting.
    default: ""

outputs:
  verdict:
    description: "`passed`, `failed` or `error`."
    value: ${{ steps.run.outputs.verdict || 'error' }}
  exit-code:
    description: 0, 1 or 2, as from `storyshot run`.
    value: ${{ steps.run.outputs.exit-code || '2' }}
  passed:
    description: The number of shots that match their baselines.
    value: ${{ steps.run.outputs.passed }}
  changed:
    description: The number of changed shots.
    value: ${{ steps.run.outputs.changed }}
  new:
    description: The number of shots without a baseline.
    value: ${{ steps.run.outputs.new }}
  removed:
    description: The number of baselines without a shot.
    value: ${{ steps.run.outputs.removed }}
  flaky:
    description: The number of shots whose takes disagree.
    value: ${{ steps.run.outputs.flaky }}
  error:
    description: The number of shots whose story failed.
    value: ${{ steps.run.outputs.error }}
  skipped:
    description: The number of skipped shots.
    value: ${{ steps.run.outputs.skipped }}
  results:
    description: The results folder, which also holds junit.xml and storyshot.sarif. Empty if there is none.
    value: ${{ steps.run.outputs.results }}
  artifact-url:
    description: Where the results can be downloaded.
    value: ${{ steps.upload.outputs.artifact-url }}

# No expression may stand in a script, where it would be pasted in as code. Values go through `env`.
# `python -P` keeps the checkout under test off the module path.
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v7
      with:
        python-version: "3.13"
        update-environment: false

    - id: install
      name: Install storyshot
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -P -m venv "$RUNNER_TEMP/storyshot-venv"
        python="$RUNNER_TEMP/storyshot-venv/bin/python"
        if [ "$RUNNER_OS" = Windows ]; then python="$RUNNER_TEMP/storyshot-venv/Scripts/python.exe"; fi
        "$python" -P -m pip install --quiet --disable-pip-version-check --no-compile --no-deps \
          --requirement "$GITHUB_ACTION_PATH/requirements/runtime.txt" "$GITHUB_ACTION_PATH"
        echo "python=$python" >> "$GITHUB_OUTPUT"

    - id: prepare
      name: Check the inputs and install the browser
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        PYTHON: ${{ steps.install.outputs.python }}
        INPUT_CATALOG: ${{ inputs.catalog }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_BASELINES: ${{ inputs.baselines }}
        INPUT_VERIFY_ONLY: ${{ inputs.verify-only }}
        INPUT_SHARD: ${{ inputs.shard }}
        INPUT_MERGE: ${{ inputs.merge }}
        INPUT_CONNECT: ${{ inputs.connect }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_CACHE: ${{ inputs.cache }}
        INPUT_COMMENT: ${{ inputs.comment }}
        INPUT_ARTIFACT_NAME: ${{ inputs.artifact-name }}
      run: '"$PYTHON" -P -m storyshot.action prepare'

    - name: Restore the reuse cache
      if: steps.prepare.outputs.cache != ''
      uses: actions/cache/restore@v5
      with:
        path: ${{ steps.prepare.outputs.cache }}
        key: ${{ steps.prepare.outputs.cache-key }}
        restore-keys: ${{ steps.prepare.outputs.cache-prefix }}

    - name: Download the shards
      if: steps.prepare.outputs.shards != ''
      uses: actions/download-artifact@v8
      with:
        pattern: ${{ inputs.artifact-name }}-shard-*
        path: ${{ steps.prepare.outputs.shards }}

    - id: run
      name: Run storyshot
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        PYTHON: ${{ steps.install.outputs.python }}
        STORYSHOT_JOB: ${{ steps.prepare.outputs.job }}
      run: '"$PYTHON" -P -m storyshot.action run'

    - name: Save the reuse cache
      if: steps.prepare.outputs.cache != '' && steps.run.outputs.results != ''
      uses: actions/cache/save@v5
      with:
        path: ${{ steps.prepare.outputs.cache }}
        key: ${{ steps.prepare.outputs.cache-key }}

    # A full artifact store must not fail a run that passed. If a shard is lost, its merge fails.
    - id: upload
      name: Upload the results
      if: steps.run.outputs.results != ''
      continue-on-error: true
      uses: actions/upload-artifact@v7
      with:
        name: ${{ steps.prepare.outputs.artifact }}
        path: ${{ steps.run.outputs.results }}
        include-hidden-files: true
        if-no-files-found: error
        overwrite: true
        compression-level: 1
        retention-days: ${{ inputs.retention-days }}

    - name: Write the summary
      continue-on-error: true
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        PYTHON: ${{ steps.install.outputs.python }}
        STORYSHOT_JOB: ${{ steps.prepare.outputs.job }}
        ARTIFACT_URL: ${{ steps.upload.outputs.artifact-url }}
        COMMENT_TOKEN: ${{ inputs.github-token }}
      run: '"$PYTHON" -P -m storyshot.action publish'

    - name: Give the verdict
      shell: bash
      env:
        EXIT_CODE: ${{ steps.run.outputs.exit-code }}
      run: exit "${EXIT_CODE:-2}"
