from django.urls import URLPattern, URLResolver, include, path

from screening.models import Stage
from screening.views import (
    citation,
    comparison,
    dashboard,
    decisions,
    full_text,
    imports,
    insights,
    library,
    quality,
    screen,
    settings,
    stopping,
    team,
)
from screening.views.stages import PREFIXES


def of_a_stage(stage: Stage) -> list[URLPattern]:
    pages = [
        ("screen/", screen.screen, "screen"),
        ("screen/decide/", screen.decide, "decide"),
        ("screen/undo/", screen.undo, "undo"),
        ("screen/status/", screen.status_line, "status_line"),
        ("history/", decisions.history, "history"),
        ("conflicts/", decisions.conflicts, "conflicts"),
        ("conflicts/resolve/", decisions.resolve, "resolve"),
    ]
    return [path(route, view, {"stage": stage.value}, PREFIXES[stage] + name) for route, view, name in pages]


of_a_citation = [
    path("", citation.show, name="citation"),
    path("edit/", citation.edit, name="edit_citation"),
    path("tag/", citation.tag, name="tag"),
    path("comment/", decisions.comment, name="comment"),
    path("key-paper/", citation.mark_key_paper, name="key_paper"),
    path("merge/", citation.merge, name="merge"),
    path("unmerge/", citation.unmerge, name="unmerge"),
    path("ask/<slug:kind>/", insights.ask, name="ask_about"),
]
of_a_report = [
    path("", full_text.show_report, name="full_text"),
    path("retrieval/", full_text.set_retrieval, name="full_text_retrieval"),
    path("study/", full_text.set_study, name="full_text_study"),
    path("pdf/", full_text.pdf, name="full_text_pdf"),
    path("pdf/remove/", full_text.remove_pdf, name="remove_full_text_pdf"),
]
of_a_review: list[URLPattern | URLResolver] = [
    path("", dashboard.dashboard, name="dashboard"),
    path("jobs/<int:job_id>/retry/", dashboard.retry, name="retry"),
    path("", include(of_a_stage(Stage.ABSTRACT))),
    path("full-text/", include(of_a_stage(Stage.FULL_TEXT))),
    path("full-text/", full_text.list_reports, name="full_texts"),
    path("full-text/<int:citation_id>/", include(of_a_report)),
    path("screen/random/", screen.pick_at_random, name="pick_at_random"),
    path("ask/<slug:kind>/", insights.ask, name="ask"),
    path("answers/<int:job_id>/", insights.answer, name="answer"),
    path("library/", library.browse, name="library"),
    path("library/bulk/", library.act_in_bulk, name="bulk"),
    path("library/bulk/<int:action_id>/undo/", library.undo_bulk, name="undo_bulk"),
    path("citations/<int:citation_id>/", include(of_a_citation)),
    path("duplicates/", imports.duplicates, name="duplicates"),
    path("duplicates/<int:pair_id>/", imports.decide_pair, name="decide_pair"),
    path("imports/<int:import_id>/labels/", imports.take_labels, name="take_labels"),
    path("imports/<int:import_id>/undo/", imports.undo_import, name="undo_import"),
    path("imports/<int:import_id>/dismiss/", imports.dismiss_import, name="dismiss_import"),
    path("stopping/", stopping.stopping_page, name="stopping"),
    path("stopping/stop/", stopping.stop, name="stop"),
    path("stopping/reopen/", stopping.reopen, name="reopen"),
    path("stopping/audit/", stopping.start_audit, name="start_audit"),
    path("stopping/probes/", stopping.order_probes, name="order_probes"),
    path("samples/<int:sample_id>/end/", stopping.end_sample, name="end_sample"),
    path("controls/", stopping.control_set, name="controls"),
    path("pilots/", quality.start_pilot, name="start_pilot"),
    path("pilots/<int:sample_id>/", quality.pilot, name="pilot"),
    path("agreement/", quality.agreement_page, name="agreement"),
    path("second-look/", quality.second_look, name="second_look"),
    path("trail/", quality.trail_page, name="trail"),
    path("team/", team.team, name="team"),
    path("team/<int:member_id>/role/", team.change_role, name="change_role"),
    path("team/<int:member_id>/remove/", team.remove, name="remove_member"),
    path("team/invitations/<int:invitation_id>/withdraw/", team.withdraw, name="withdraw_invitation"),
    path("settings/screening/", settings.screening_settings, name="screening_settings"),
    path("settings/ranking/", settings.ranking_settings, name="ranking_settings"),
    path("settings/ranking/earlier-labels/", settings.add_earlier_labels, name="add_earlier_labels"),
    path("settings/ranking/compare/", comparison.compare_rankers, name="compare_rankers"),
    path("settings/terms/", settings.terms, name="terms"),
    path("settings/terms/add/", settings.add_facets, name="add_facets"),
]
urlpatterns = [
    path("", dashboard.home, name="home"),
    path("invitations/<slug:token>/", team.invitation, name="invitation"),
    path("reviews/<int:review_id>/", include(of_a_review)),
]
