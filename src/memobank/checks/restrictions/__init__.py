"""Running the checks that rules carry. A check is data: no code of the repository ever runs."""
