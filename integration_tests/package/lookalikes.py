"""Rows that look alike or unlike, each after the label of its entity, and ordinary rows."""

import numpy as np

from testbed.people import generate_people

TYPES = {
    "name": "person_name",
    "firm": "organization_name",
    "born": "birth_date",
    "street": "address",
    "postcode": "postcode",
    "town": "locality",
    "email": "email",
    "phone": "phone",
    "site": "domain",
    "vat": {"type": "tax_id", "unique": True},
}
# By their columns. Labels that differ only after a dot are possibly related.
ROWS = {
    "street postcode": """
        landing.l | Ground Floor Left, 12 Harbour Lane | EH6 4QT
        landing.r | Ground Floor Right, 12 Harbour Lane | EH6 4QT
        landing.l | Ground Floor Left 12 Harbour Ln | EH6 4QT
        alder.n | 140 N Alder St | 97205
        alder.s | 140 S Alder St | 97205
        alder.n | 140 North Alder Street | 97205
        linden.a | Lindenstraße 9a | 34117
        linden.a | Lindenstr. 9 a | 34117
        linden.b | Lindenstraße 9b | 34117
        mayor.i | Calle Mayor 12, 3º izquierda | 28013
        mayor.i | C/ Mayor, 12, 3 izq. | 28013
        mayor.d | Calle Mayor 12, 3º dcha. | 28013
        kerk14 | Kerkstraat 14 | 1017 GC
        kerk14 | Kerkstr. 014 | 1017GC
        kerk16 | Kerkstraat 16 | 1017 GC
        flat1 | Flat 1, 30 Quarry Road | LS2 7EW
        flat1 | 30 Quarry Rd Apt 1 | LS2 7EW
        flat2 | Flat 2, 30 Quarry Road | LS2 7EW
    """,
    "firm": """
        orwex | Orwex Bud Sp. z o.o.
        orwex | Orwex Bud Spółka z ograniczoną odpowiedzialnością
        velmo | F.lli Velmonti S.p.A.
        velmo | Fratelli Velmonti Società per Azioni
        quarn | J. P. Quarnby Mfg. Co.
        quarn | JP Quarnby Manufacturing Company
    """,
    "firm town": """
        brennock.n | Brennock Logistics North Ltd | Leeds
        brennock.s | Brennock Logistics South Ltd | Leeds
        brennock.n | BRENNOCK LOGISTICS NORTH LIMITED | Leeds
        talvik.o | Talvik Spedition Ost GmbH | Kassel
        talvik.w | Talvik Spedition West GmbH | Kassel
    """,
    "firm site": """
        kestrava.uk | Kestrava Ltd | kestrava.com
        kestrava.de | Kestrava GmbH | kestrava.com
        kestrava.fr | Kestrava S.A. | kestrava.com
        kestrava.uk | Kestrava Limited | kestrava.com
        ulmara.at | Ulmara Foods Austria | ulmara.com
        ulmara.au | Ulmara Foods Australia | ulmara.com
    """,
    "firm vat": """
        halvorn | Halvorn Werkzeuge GmbH | DE136695976
        halvorn | Halvorn Werkzeuge | de 136 695 976
        halvorn | Halvorn Werkzeuge GmbH | 136695976
        ostrava | Ostrava Paper Mills | pending
        yarrow | Yarrow Bakery | pending
        tellic | Tellic Foods BV | DE999999999
        marrow | Marrow Lane Dental | DE999999999
        danish | Skovly Mejeri | DK13585628
        finnish | Kuusamo Puu | FI13585628
    """,
    "name street postcode": """
        odel.mr | Mr Bram Odel | 7 Mill Lane | YO8 3TR
        odel.mrs | Mrs Bram Odel | 7 Mill Lane | YO8 3TR
        vasse.m | M. Claude Vasse | 3 rue Haute | 59000
        vasse.mme | Mme Claude Vasse | 3 rue Haute | 59000
        prado.filho | João Prado Filho | Rua Direita 40 | 01002-000
        prado.neto | João Prado Neto | Rua Direita 40 | 01002-000
    """,
    "name born": """
        phua | Phua Mei Ling | 1984-06-17
        phua | Meiling Phua | 1984-06-17
        tolk | J.R. Tolkamp | 1962-11-23
        tolk | TOLKAMP, JR | 1962-11-23
    """,
    "name email": """
        omar1 | Omar | o.k77@quarrow.net
        omar2 | Omar | sales.desk@norvik.io
        parent1 | Piotr Sowa | sowa.dom@quarrow.net
        child1 | Zofia Sowa | sowa.dom@quarrow.net
        parent2 | Gao Liang | gao.home@quarrow.net
        child2 | Gao Wei | gao.home@quarrow.net
        parent3 | Tariq Haddad | haddad.t@quarrow.net
        child3 | ليلى حداد | haddad.t@quarrow.net
    """,
    "name email phone": """
        zhang | 文 张 | zw1988@quarrow.net | +8613800138471
        zhang | 张文 | zw1988@quarrow.net | +8613800138471
        xu | Liang Xu | lx204@quarrow.net | +8613911270358
        xu | 徐亮 | lx204@quarrow.net | +8613911270358
        khalid | Khalid Mansour | km51@quarrow.net | +971501284736
        khalid | خالد منصور | km51@quarrow.net | +971501284736
        wrona | Jakub Wrona | wrona.j@quarrow.net | +48601274839
        wrona | Kuba Wrona | wrona.j@quarrow.net | +48601274839
        yamada | Taro Yamada | ty73@quarrow.net | +819012847365
        yamada | 山田太郎 | ty73@quarrow.net | +819012847365
        sokol | Mirosław Sokół | msok@quarrow.net | +48602918374
        sokol | Mirek Sokół | msok@quarrow.net | +48602918374
        parent | Wei Zhou | zhou.w@quarrow.net | +8613700291846
        child | 周小明 | zhou.w@quarrow.net | +8613522840917
    """,
}
TRADES = "Foods", "Motors", "Dental", "Freight", "Print", "Timber", "Optics"
FORMS = ("Ltd", "Limited"), ("GmbH", ""), ("Inc.", "Inc"), ("S.A.", "SA")


def lookalikes(columns):
    rows = [line.strip().split(" | ") for line in ROWS[columns].strip().split("\n")]
    return [dict(zip(["label", *columns.split()], row, strict=True)) for row in rows]


def ordinary_rows(count):
    """Generated people, of whom each also has a firm of their own."""
    rng = np.random.default_rng(3)
    rows = []
    for person in generate_people(count, seed=3).to_pylist():
        own = np.random.default_rng(int(person["true_entity"]))
        brand = "".join(
            own.choice(list(letters)) for letters in ["bdfgklmnprstv", "aeiou"] * 4
        )
        has_phone, has_vat = rng.random(2) < 0.7
        numbers = own.integers(10**8, 10**9, 2)
        rows.append(
            {
                "label": "",
                "name": " ".join(
                    filter(None, [person["first_name"], person["surname"]])
                ),
                "born": person["dob"],
                "street": person["address"],
                "postcode": person["postcode"],
                "town": person["city"],
                "email": person["email"],
                "phone": f"+447{numbers[0]}" if has_phone else None,
                "firm": f"{brand} {own.choice(TRADES)} {rng.choice(own.choice(FORMS))}",
                "site": f"{brand}.example",
                "vat": f"GB{numbers[1]}" if has_vat else None,
            }
        )
    return rows
