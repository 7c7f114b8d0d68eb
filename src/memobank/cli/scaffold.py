# TO BE REMOVED
from memobank.cli import init, new

define_init = init.define
define_new = new.define
