import pytest

PEOPLE = """
    id,First Name,Last Name,Email,Phone,Title,Company,State,Country,Revenue,Renewal Date,Opted Out
    1,Ada,Quill,ada@quill.example,202-555-0143,VP Sales,Quill Ltd,Calif.,US,"$1,200",2026-03-04,no
    2,Bram,Roke,bram@roke.example,,VP Finance,Roke GmbH,,Germany,900,2025-12-31,no
    3,Cleo,Sayle,cleo@sayle.example,n/a,"VP, People",Sayle AG,,Germany,10k,2026-01-15,yes
    4,Dov,Tull,dov@tull.example,+49 30 901820,SVP Legal,Tull AG,,Germany,,2024-06-01,no
    5,Émile,Ubach,emile@ubach.example,202-555-0178,Buyer,Ubach Inc,California,US,75,,no
    6,fen,Varga,,202-555-0190,Buyer,Varga Inc,CA,US,3,2026-02-01,no
"""


@pytest.fixture
def people(desk):
    desk.load(PEOPLE)
    return desk
