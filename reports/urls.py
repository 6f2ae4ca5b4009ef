from django.urls import include, path

from reports.views import exports

of_a_review = [
    path("export/", exports.export_citations, name="export"),
    path("trail/export/", exports.export_trail, name="export_trail"),
]
urlpatterns = [
    path("reviews/<int:review_id>/", include(of_a_review)),
]
