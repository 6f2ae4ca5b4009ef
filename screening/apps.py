from django.apps import AppConfig
from django.db.models.signals import post_migrate


class ScreeningConfig(AppConfig):
    name = "screening"

    def ready(self) -> None:
        from jobs.models import Lane
        from jobs.registry import register
        from screening.library.rebuilding import after_migrating

        post_migrate.connect(after_migrating, sender=self)
        register("score", "screening.ranking.scoring.score", Lane.QUICK, priority=1)
        register("retrain", "screening.ranking.retraining.retrain", Lane.QUICK)
        register("explain", "screening.ranking.insights.explain", Lane.QUICK, priority=1)
        register("similar", "screening.ranking.insights.similar", Lane.QUICK, priority=1)
        register("suggest", "screening.ranking.insights.suggest", Lane.QUICK, priority=1)
        register("second_look", "screening.ranking.insights.second_look", Lane.QUICK, priority=1)
        register("control_depths", "screening.ranking.insights.control_depths", Lane.QUICK, priority=1)
        register("featurise", "screening.ranking.features.featurise", Lane.SLOW, priority=2, any_lane=True)
        importing = "screening.library.importing"
        register("import", f"{importing}.running.run_import", Lane.SLOW, priority=2, keep=True)
        register("import_part", f"{importing}.parts.store_part", Lane.SLOW, priority=2, any_lane=True)
        register("import_sift", f"{importing}.sifting.sift", Lane.SLOW, priority=2, any_lane=True)
        register("import_merges", f"{importing}.merges.store_merges", Lane.SLOW, priority=2, any_lane=True)
        register("index", "screening.library.sections.index", Lane.SLOW, priority=4)
        register(
            "index_section", "screening.library.sections.index_section", Lane.SLOW, priority=4, any_lane=True
        )
        register("match_pdfs", "screening.full_text.matching.match_pdfs", Lane.SLOW, priority=3)
        register("embed_top", "screening.ranking.top_first.embed_top", Lane.SLOW, priority=4)
        register("embed", "screening.ranking.embedding.embed", Lane.SLOW, priority=5)
        register("embed_shard", "screening.ranking.embedding.embed_shard", Lane.SLOW, priority=5)
        register("adapt", "screening.ranking.adapting.adapt", Lane.SLOW, priority=6)
        register("assess", "screening.ranking.assessed.assess", Lane.MODEL, keep=True)
        register("digest", "screening.overview.digest.send", Lane.SLOW, priority=2)
        register("demo", "screening.overview.demo.play", Lane.QUICK, priority=2)
        register("compare", "screening.ranking.comparing.compare", Lane.SLOW, priority=7, keep=True)
