"""The requests that apply to a change of any kind."""

from starlette.routing import Route

from onefold.workbench.endpoints import Form, Outcome, action
from onefold.workbench.state import Workbench


@action
def undo(_: Workbench, form: Form) -> Outcome:
    """The last change that this person had made when their page was shown."""
    offered = form.texts("step")
    for step in form.undo_steps:
        if step.step_id in offered and step.author == form.author:
            was_standing = step.revert(form.texts("consent"))
            form.undo_steps.remove(step)
            if was_standing:
                return Outcome(step.page, f"Undid {step.description}.")
            notice = f"Nothing was undone: {step.description} was already changed."
            return Outcome(form.page("back"), notice)
    notice = f"Nothing was undone: this page has no change by {form.author} to undo."
    return Outcome(form.page("back"), notice)


@action
def tidy(workbench: Workbench, form: Form) -> Outcome:
    seed = workbench.require_seed(form.text("setting"))
    seed.file.rewrite(lambda rows: (rows, None))
    return Outcome(form.page("back"), f"Rewrote {seed.shown_path} as dbt reads it.")


ROUTES = [
    Route("/undo", undo, methods=["POST"]),
    Route("/tidy", tidy, methods=["POST"]),
]
