import Soundness.Refute
import Soundness.Witness
