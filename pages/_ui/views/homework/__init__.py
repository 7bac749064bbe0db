"""The Homework page: setting, handing out, marking and practising."""
