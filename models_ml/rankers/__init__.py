from models_ml.catalog import DEFAULT_RECALL_BIAS, RANKERS, RECIPES
from models_ml.ctrl import require_libraries
from models_ml.learning import Ranker
from models_ml.rankers.hybrid import Hybrid
from models_ml.rankers.mcnamee import McNamee


def make_ranker(name: str, *, recall_bias: float = DEFAULT_RECALL_BIAS) -> Ranker:
    """`recall_bias` is McNamee's j; the other rankers set their own class weights."""
    if name not in RANKERS:
        raise ValueError(f"There is no ranker named {name}. Choose from {', '.join(RANKERS)}.")
    if name in RECIPES:
        require_libraries(name)
        from models_ml.ctrl.softmax import Softmax  # imports torch

        return Softmax()  # these rankers differ in the vectors that their corpus must hold
    if name == "mcnamee":
        return McNamee(recall_bias)
    return Hybrid(uses_vectors=RANKERS[name].uses_vectors)
