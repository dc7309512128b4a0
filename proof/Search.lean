import Search.Refute
import Search.Witness
