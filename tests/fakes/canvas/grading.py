"""Routes with which staff read submissions and grade them."""

from ..routes import Routes

route = Routes()
