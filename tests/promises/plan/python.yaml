# The public Python API. api_probe.py evaluates each expression.

names, signatures and types:
  steps:
    - python: describe_api()

questions:
  project: shop
  closed: [results]
  steps:
    - python: Bank().list(subproject="umbrella", kind="spec", include_archive=True, tag="core", limit=1, offset=1)
    - python: Bank(Path(".")).get("stock")
    - python: Bank(registry=".island-slices.json").get_section("stock", "Restrictions")
    - python: 'Bank(corpora={"only": "services/api"}).list()'
    - python: Bank().resolve_path(Path("src/refunds.py"), subproject="api")
    - python: Bank().search_live("atlas cents", subproject="umbrella", kind="state", limit=1)
    - python: Bank().search_archive("signed", feature="stock", subproject="umbrella", limit=1)
    - python: Bank().resolve_term("refund", subproject="umbrella")
    - python: Bank().compose_context("atlas", path=Path("src/mail/send.py"), paths=["db/schema.sql"], tags=["money"])
    - python: Bank().compose_context(diff="reviewed", budget_tokens=1)
    - python: Bank().get("nothing")
    - python: Bank().compose_context()

checks:
  project: shop
  steps:
    - python: Bank().validate()
    - python: Bank().coverage(mode="ci", base="reviewed")
    - python: Bank().backlog()
    - python: Bank().drift()
    - python: Bank().check(mode="staged")
    - python: Bank().check(mode="nonsense")

rules:
  project: checked
  steps:
    - python: Bank().rules(["src/clock.py"])
    - python: Bank().run_rules()
    - python: Bank().check_changes()

checks files:
  project: ruled
  closed: [todo, checks]
  steps:
    - python: Bank(paths_from="src").todo(["job.py"], limit=1)
    - python: Bank().run_rules(checks=["no-alert"], history=1)
