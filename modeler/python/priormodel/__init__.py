"""Performance models whose terms come from noise-free counts.

    models = priormodel.fit("pm-dumps")
    models.predict(p=4096, n=1e6)
    models.bottlenecks(p=4096, n=1e6, by="function").to_pandas()

Options are those of pm-model, with `_` for `-`: `method="classic"`, `where={"p": 8}`,
`assume={"solver.c:41": 2000}`, `noise_free=["iterations"]`.
"""

from . import documents
from ._core import Error, version as _version
from ._models import InputWarning, Model, Models, fit, load, read, validate
from ._results import Prediction, Table, Validation

__all__ = ["Error", "InputWarning", "Model", "Models", "Prediction", "Table", "Validation",
           "documents", "fit", "load", "read", "validate"]
__version__ = _version()
