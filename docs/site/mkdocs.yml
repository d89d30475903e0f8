site_name: turnlog
docs_dir: ..
site_dir: ../../dist/manual
strict: true
use_directory_urls: false
exclude_docs: |
  site/
  __pycache__/
hooks:
  - hooks.py
theme:
  name: readthedocs
  highlightjs: false
  navigation_depth: 2
validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn
nav:
  - index.md
  - Start here:
      - guides/table.md
      - guides/dispute.md
      - guides/deadly.md
      - guides/ability.md
      - guides/ruleset.md
  - Playing:
      - table.md
      - scripts.md
      - characters.md
      - campaigns.md
      - disputes.md
      - simulation.md
      - abilities.md
      - commands.md
  - Rulesets:
      - rulesets/srd5.md
      - rulesets/hexcrawl.md
      - rulesets/d616.md
      - rulesets/fengshui.md
      - rulesets/wod.md
      - rulesets/wish.md
      - rulesets/woa.md
      - rulesets/objectives.md
  - Programming:
      - python.md
      - plugins.md
      - toolkit.md
      - log-format.md
      - architecture.md
      - performance.md
  - Generated reference:
      - reference/commands.md
      - reference/python.md
      - reference/core.md
      - reference/srd5.md
      - reference/hexcrawl.md
      - reference/d616.md
      - reference/fengshui.md
      - reference/wod.md
      - reference/wish.md
      - reference/woa.md
      - reference/objectives.md
