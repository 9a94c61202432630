"""Levels that rest on knowing a language: each line is two values with a bar between."""

import numpy as np
import pyarrow as pa
import pytest

from integration_tests.library.builders import attribute
from onefold.attributes import type_of, vocabulary
from onefold.records.cleaning import clean

PAIRS = {
    ("address", "exact"): """
        Lindenstraße 9a | Lindenstr. 9 a
        Lindenstrasse 9 | Linden-Straße 9
        Goetheplatz 4 | Goethepl. 4
        Berliner Straße 12 | Berliner Str. Nr. 12
        Hauptstr.12 | Hauptstraße 012
        Hauptstr12 | Hauptstraße 12
        Kerkstraat 14 B | Kerkstr. 14b
        Kerkstraat 14-B | Kerkstraat 14B
        Storgatan 5 | Storg. 5
        Nørregade 7, 2. th | Nørregade 7, 2 til højre
        12 boulevard Saint-Michel | 12 bd St Michel
        12 bis rue Victor Hugo | 12B r. Victor Hugo
        8 avenue du Général Leclerc | 8 av. du Gal Leclerc
        Calle Mayor, nº 12, 3º izquierda | C/ Mayor 12 3 izq.
        Avenida de América 5 | Avda. de America, 5
        Piazza San Marco 3 | P.zza San Marco, 3
        Corso Italia n. 22/A | C.so Italia 22a
        Rua das Flores 10, 2º Dto | R. das Flores, 10, 2 direito
        ul. Długa 5 | Długa 5
        Aleja Róż 7 | al. Róż 7
        Atatürk Caddesi No: 15 | Atatürk Cad. 15
        улица Ленина, дом 5 | ул. Ленина 5
        Flat 2, 12 Harbour Lane | 12 Harbour Ln, Apt 2
        Unit 4/10 Elm St | 4/10 Elm Street
        9 Lindenstraße | Lindenstr. 9
        0042 Elm Street | 42 Elm St
        12 Elm St, Second Floor | 12 Elm Street 2nd Fl
        12 Elm St, Floor 2 | 12 Elm Street, 2nd floor
        140 North East Alder St | 140 NE Alder Street
        Ground Floor Left, 12 Harbour Lane | Ground Floor Left 12 Harbour Ln
    """,
    ("address", "designator_differs"): """
        Ground Floor Left, 12 Harbour Lane | Ground Floor Right, 12 Harbour Lane
        Ground Floor, 12 Harbour Lane | First Floor, 12 Harbour Lane
        2nd Floor, 12 Harbour Lane | 3rd Floor, 12 Harbour Lane
        Top Flat, Front, 12 Harbour Lane | Top Flat, Rear, 12 Harbour Lane
        East Wing, 4 Castle Road | West Wing, 4 Castle Road
        East Wing, Harwell House | West Wing, Harwell House
        Block A, 4 Castle Road | Block B, 4 Castle Road
        Flat A, 4 Castle Road | Flat B, 4 Castle Road
        140 N Alder St | 140 S Alder St
        140 Alder St NW | 140 Alder St NE
        12 North Street | 12 South Street
        7 Upper Mill Lane | 7 Lower Mill Lane
        12 High St, 1st Floor Front | 12 High St, First Floor Back
        Prinsengracht 263-II | Prinsengracht 263-III
        Lindenstraße 9a | Lindenstr. 9 b
        Lindenstraße 9, 2. OG links | Lindenstraße 9, 2. OG rechts
        Lindenstraße 9, 2. OG | Lindenstraße 9, 3. OG
        Lindenstraße 9 Vorderhaus | Lindenstraße 9 Hinterhaus
        Lindenstraße 9, Ostflügel | Lindenstraße 9, Westflügel
        Nordstraße 9 | Südstraße 9
        Calle Mayor 12, 3º izq. | Calle Mayor 12, 3º dcha.
        Calle Mayor 12, 3º A | Calle Mayor 12, 3º B
        12 rue Hugo, 2e étage gauche | 12 rue Hugo, 2e étage droite
        12 bis rue Hugo | 12 ter rue Hugo
        Rua das Flores 10, 2 Esq | Rua das Flores 10, 2 Dto
        Via Roma 4, scala sinistra | Via Roma 4, scala destra
        Nørregade 7, 2. tv | Nørregade 7, 2. th
        Norra Storgatan 5 | Södra Storgatan 5
    """,
    ("address", "street_variant"): """
        140 N Alder St | 140 Alder St
        48 Temperley Street, Sunres t Styd | 48 Temperley Street, Sunrest S tud
        Ground Floor Left, 12 Harbour Lane | 12 Harbour Lane
    """,
    (
        "address",
        "number_differs",
    ): "1 12 Elm St | 11 2 Elm St \n 12 Stock Road | 14 Stock Road",
    ("address", "unit_differs"): """
        Gran Vía 1, 3º 2 | Gran Via 1, 3º 4
        350 5th Avenue | 350 6th Avenue
    """,
    ("address", "other_script"): "北京市朝阳区建国路88号 | 88 Jianguo Road",
    ("locality", "exact"): "Saint Albans | St. Albans",
    ("locality", "designator_differs"): "North Shields | South Shields",
    ("locality", "other_script"): "北京 | Beijing",
    ("organization_name", "exact"): """
        Orwex Bud Sp. z o.o. | Orwex Bud Spółka z ograniczoną odpowiedzialnością
        Orwex Bud sp. z o. o. | ORWEX BUD SP ZOO
        Halvorn GmbH | Halvorn Gesellschaft mit beschraenkter Haftung
        Halvorn G.m.b.H. | Halvorn Ges.m.b.H.
        Halvorn GmbH & Co. KG | Halvorn Gesellschaft mbH und Co. Kommanditgesellschaft
        Halvorn Aktiengesellschaft | Halvorn AG
        Gebr. Odel GmbH | Gebrüder Odel
        Tellic S.à r.l. | Tellic Société à responsabilité limitée
        SARL Tellic | Tellic S. A. R. L.
        Ets Odel et Cie | Établissements Odel & Compagnie
        Tellic S.L. | Tellic Sociedad Limitada
        Tellic S.L. | Tellic, Sociedad de Responsabilidad Limitada
        Hnos. Odel, S.A. | Hermanos Odel Sociedad Anónima
        F.lli Odel S.p.A. | Fratelli Odel Società per Azioni
        Tellic S.r.l. | Tellic Società a Responsabilità Limitata
        Tellic Ltda. | Tellic Limitada
        Tellic B.V. | Tellic Besloten Vennootschap
        Tellic, spol. s r.o. | Tellic s.r.o.
        Tellic AB | Aktiebolaget Tellic
        Tellic A/S | Tellic Aktieselskab
        Tellic Kft. | Tellic Korlátolt Felelősségű Társaság
        Tellic San. ve Tic. A.Ş. | Tellic Sanayi ve Ticaret Anonim Şirketi
        Tellic Ltd. Şti. | Tellic Limited Şirketi
        ООО «Ромашка» | Общество с ограниченной ответственностью Ромашка
        ООО «Ромашка» | Romashka LLC
        Tellic Pvt. Ltd. | Tellic Private Limited
        Tellic Pty Ltd | Tellic Proprietary Limited
        Tellic Sdn Bhd | Tellic Sendirian Berhad
        Tellic L.L.C. | Tellic Limited Liability Company
        Tellic Corp. | Tellic, Inc.
        Tellic Co., Ltd. | Tellic Limited
        Alpha Spa | Alpha Spa Ltd
        株式会社山田製作所 | 山田製作所(株)
        华光科技有限公司 | 华光科技有限责任公司
        J.P. Renn & Sons | J P Renn and Sons
        J. P. Renn Ltd | JP Renn Ltd
        Norvik Intl. Mfg. Grp | Norvik International Manufacturing Group
    """,
    ("organization_name", "legal_form_differs"): """
        Kestrava Ltd | Kestrava GmbH
        Kestrava S.A. | Kestrava Limited
        Kestrava GmbH | Kestrava GmbH & Co. KG
        Kestrava Ltd | Kestrava Pty Ltd
        Kestrava Inc. | Kestrava LLC
        Kestrava B.V. | Kestrava N.V.
        Kestrava GmbH, Berlin | Kestrava AG, Berlin
        Kestrava Oy | Kestrava AB
        Kestrava S.r.l. | Kestrava Società per Azioni
        Kestrava SAS | Kestrava SARL
        ООО Кестрава | ПАО Кестрава
    """,
    ("organization_name", "designator_differs"): """
        Brennock Logistics North Ltd | Brennock Logistics South Ltd
        Brennock Logistics North East | Brennock Logistics North West
        East Brennock Water Board | West Brennock Water Board
        Brennock Spedition Nord GmbH | Brennock Spedition Süd GmbH
        Transportes Brennock Norte | Transportes Brennock Sur
        Brennock Transports Est | Brennock Transports Ouest
        Brennock Logistics UK | Brennock Logistics US
        Brennock Logistics (Austria) | Brennock Logistics (Australia)
        Brennock Deutschland | Brennock Österreich
        Brennock South Africa | Brennock United Kingdom
        Northside Dental Clinic | Southside Dental Clinic
        Talvik Norddeutschland | Talvik Süddeutschland
        Brennock EMEA | Brennock APAC
        Harwell Grammar School for Boys | Harwell Grammar School for Girls
    """,
    ("organization_name", "abbreviation"): """
        Brennock Logist. Ltd | Brennock Logistics Ltd
        Norvik Intl Freight | Norvik Internatinal Freight
        Brennock Logistics N | Brennock Logistics North
        Norvik Tech. Svcs | Norvik Technical Services
        Halvard Pckg | Halvard Packaging
    """,
    (
        "organization_name",
        "qualifier_differs",
    ): "Kestrava Foods Ltd | Kestrave Foods AG",
    ("organization_name", "brand_differs"): "ABC Logistics | ABD Logistics",
    ("organization_name", "other_script"): "华光科技 | Huaguang Technology",
    ("person_name", "exact"): """
        Phua Mei Ling | Meiling Phua
        Mei-Ling Phua | PHUA Meiling
        Kim Min-jun | Minjun Kim
        Hans-Peter Odel | Hanspeter Odel
        BramOdel | Odel Bram
        文 张 | 张文
        张文先生 | 张 文
        张文 | 張文
        太郎 山田 | 山田太郎
        민준 김 | 김민준
        J.R.R. Odel | JRR Odel
        Odel, J. K. | JK Odel
        Odel, Mr Bram | Bram Odel
        Bram Odel, Jr. | Bram Odel Junior
        Frau Dr. Ines Odel | Ines Odel
        Mr and Mrs Bram Odel | Mrs Bram Odel
        Miss Ines Odel | Mrs Ines Odel
        Bram Odel, Ph.D. | Bram Odel
        Иван Петров | Ivan Petrov
    """,
    ("person_name", "middle_name_added"): "Odel, Bram A. | Bram Odel",
    ("person_name", "initial"): """
        AB Odel | Anna B Odel
        JK Odel | Joanne K Odel
        M Odel | Mrs Mary Odel
    """,
    ("person_name", "one_word"): "Omar | Omar \n 李 | 李",
    ("person_name", "title_differs"): """
        Mr Bram Odel | Mrs Bram Odel
        Mr. B. Odel | Ms Bram Odel
        Mr Odel | Miss Odel
        Herr Kim Odel | Frau Kim Odel
        M. Claude Odel | Mme Claude Odel
        Sr. Andrea Odel | Sra. Andrea Odel
        Sig. Andrea Odel | Sig.ra Andrea Odel
        Dhr. J. Odel | Mevr. J. Odel
        Pan J. Wrona | Pani J. Wrona
        Deniz Kaya Bey | Deniz Kaya Hanım
        张文先生 | 张文女士
    """,
    ("person_name", "generation_differs"): """
        Bram Odel Jr | Bram Odel Sr
        Bram Odel II | Bram Odel III
        Hans Odel jun. | Hans Odel sen.
        Jean Odel père | Jean Odel fils
        João Odel Filho | João Odel Neto
        Jan Odel ml. | Jan Odel st.
        ifj. Nagy Péter | id. Nagy Péter
    """,
    ("person_name", "nickname"): """
        Jakub Wrona | Kuba Wrona
        José Ortega | Pepe Ortega
        Giuseppe Odel | Beppe Odel
        Aleksandr Volkov | Sasha Volkov
        Александр Волков | Sasha Volkov
        Cornelis de Vries | Kees de Vries
        Nagy István | Nagy Pista
        Dmitry Volkov | Волков Дмитрий Иванович
        Bill Odel | Will Odel
    """,
    ("person_name", "similar"): """
        Mirosław Wrona | Mirek Wrona
        Marcelo Alves | Marcinho Alves
    """,
    ("person_name", "transliteration"): """
        Liang Xu | 徐亮
        Xu Xiao Ming | 徐小明
        Wei Zeng | 曾伟
        Khalid Mansour | خالد منصور
        Mohammed Al Mansoori | محمد المنصوري
        Fatima Hassan | فاطمة حسن
        Abdul Rahman Saleh | عبد الرحمن صالح
        Abdullah Haddad | عبدالله حداد
        Youssef Ibrahim | يوسف إبراهيم
        Aisha Karim | عائشة كريم
        Ahmed bin Rashid | أحمد بن راشد
        Iurii Scherbakoff | Юрий Щербаков
        David Cohen | דוד כהן
        Seo-yeon Lee | 이서연
        Jung Hoon Park | 박정훈
        Reza Hosseini | رضا حسینی
        Minjun Park | 박민준
        Deepak Mehra | दीपक मेहरा
        Moshe Levi | משה לוי
    """,
    ("person_name", "other_script"): """
        Taro Yamada | 山田太郎
        Chan Tai Man | 陳大文
        Leon Lai | 黎明
        Kenji Hayashi | 林健二
        Kevin Xu | 徐亮
    """,
    ("person_name", "given_name_differs"): """
        Wei Xu | 徐亮
        Xu Wei | Xu Liang
        徐伟 | 徐亮
        张伟 | 张薇
        张文明 | 张文亮
        김민준 | 김민지
        山田太郎 | 山田次郎
        Omar Mansour | خالد منصور
        Ahmed Mansour | محمد منصور
        Samir Haddad | سميرة حداد
        Olga Petrova | Мария Петрова
        Mario Rossi | Maria Rossi
        Ivan Petrov | Анна Петрова
        Park Jihoon | 박민준
        Marek Wrona | Marzena Wrona
        Bram Odel Sr | Ines Odel Jr
    """,
    ("person_name", "differs"): """
        Wei Zhang | 徐亮
        Иван Петров | 黎明
        Peter Lindqvist | 徐亮
        Wong Tai Man | 陳大文
        Peter Lindqvist | خالد منصور
        Mr Bram Odel | Mrs Ines Verne
    """,
    ("given_name", "exact"): "Mei Ling | Meiling",
    ("given_name", "initial"): "J.-P. | Jean-Paul",
    ("given_name", "ending_differs"): "Francesco | Francesca \n Paul | Paula",
    ("given_name", "title_differs"): "Mr Bram | Mrs Bram",
    ("given_name", "transliteration"): "Liang | 亮 \n Khalid | خالد",
    ("given_name", "other_script"): "Kenji | 健二",
    ("given_name", "differs"): "Xin | 亮 \n 文 | 文明 \n Omar | خالد",
    ("family_name", "transliteration"): "Xu | 徐 \n Al-Mansour | منصور \n Kim | 김",
    ("family_name", "other_script"): "Yamada | 山田 \n Cheung | 張 \n Chang | 張",
}


def levels_of(kind, pairs):
    """The level of each pair, both ways round, among the values of all the pairs."""
    values = pa.array([value for pair in pairs for value in pair])
    comparison = type_of(kind).comparison(clean(kind, values).values)
    left, right = np.arange(len(values)).reshape(-1, 2).T
    levels = comparison.compare(left, right).round().astype(int)
    assert (levels == comparison.compare(right, left).round()).all()
    return [comparison.levels[each].name for each in levels]


@pytest.mark.parametrize(("type", "level"), PAIRS)
def test_pairs_have_their_level(type, level):
    pairs = [
        line.strip().split(" | ") for line in PAIRS[type, level].strip().split("\n")
    ]
    found = zip(pairs, levels_of(attribute(type), pairs), strict=True)
    wrong = [f"{pair}: {each}" for pair, each in found if each != level]
    assert not wrong, "; ".join(wrong)


@pytest.mark.parametrize(
    ("type", "option", "pair", "level"),
    [
        ("given_name", "nicknames", ("Oluwaseun", "Shay"), "nickname"),
        ("person_name", "nicknames", ("Oluwaseun Odel", "Shay Odel"), "nickname"),
        ("address", "abbreviations", ("Jalan Ampang 4", "Jln. Ampang 4"), "exact"),
        ("address", "abbreviations", ("4 Elm Street", "4 Elm Strt"), "exact"),
        ("locality", "abbreviations", ("Kuala Lumpur", "K.L."), "exact"),
        ("organization_name", "abbreviations", ("C++ (Guild)", "CG"), "exact"),
        (
            "organization_name",
            "legal_forms",
            ("Odel SHPK", "Odel Shoqëri me p.k."),
            "exact",
        ),
        (
            "organization_name",
            "legal_forms",
            ("Odel SHPK", "Odel Ltd"),
            "legal_form_differs",
        ),
    ],
)
def test_the_settings_add_to_the_vocabulary(type, option, pair, level):
    own = (
        ("Oluwaseun", "Shay"),
        ("Jalan", "Jln"),
        ("Street", "Strt"),
        ("Kuala Lumpur", "K.L."),
        ("C++ (Guild)", "CG"),
        ("Sh.p.k.", "Shoqëri me p.k."),
        ("&", ".*", "\\"),
    )
    assert levels_of(attribute(type), [pair]) != [level]
    assert levels_of(attribute(type, **{option: own}), [pair]) == [level]


@pytest.mark.parametrize(
    "tables",
    [
        ("compass", "regions", "sides", "depths", "heights", "ages", "sizes", "sexes"),
        ("street_words",),
        ("company_words",),
        ("legal_forms",),
    ],
)
def test_no_two_languages_give_one_word_two_meanings(tables):
    keys = {}
    for key, *words in sum(map(vocabulary.table, tables), ()):
        for word in vocabulary.spelled([key, *words]):
            keys.setdefault(word, set()).add(key)
    assert {word: each for word, each in keys.items() if len(each) > 1} == {}
