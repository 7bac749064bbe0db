from core import read_table
from core.tables import describe_columns


def test_columns_are_described():
    frame = read_table(b"x,soil,day\n2.5,b,2024-01-05\n,a,2024-03-01\n-1,b,\n2.5,b,").frame
    assert describe_columns(frame).values.tolist() == [
        ["x", "number", 1, 2, "−1 to 2.5"],
        ["soil", "category", 0, 2, "a and b"],
        ["day", "date", 2, 2, "2024-01-05 to 2024-03-01"],
    ]
