"""The attribute types. Each module holds all that is known about its types."""

from onefold.attributes.address import Address
from onefold.attributes.base import AttributeType
from onefold.attributes.category import Category
from onefold.attributes.coordinates import Coordinates
from onefold.attributes.dates import BirthDate, Datetime
from onefold.attributes.domain import Domain
from onefold.attributes.email import Email
from onefold.attributes.full_name import PersonName
from onefold.attributes.identifier import Identifier
from onefold.attributes.locality import Locality
from onefold.attributes.name_parts import FamilyName, GivenName
from onefold.attributes.number import Number
from onefold.attributes.organization import OrganizationName
from onefold.attributes.phone import Phone
from onefold.attributes.postcode import Postcode
from onefold.attributes.text import Text
from onefold.settings import Attribute

TYPES: dict[str, type[AttributeType]] = {
    "person_name": PersonName,
    "given_name": GivenName,
    "family_name": FamilyName,
    "organization_name": OrganizationName,
    "email": Email,
    "phone": Phone,
    "domain": Domain,
    "identifier": Identifier,
    "address": Address,
    "postcode": Postcode,
    "locality": Locality,
    "coordinates": Coordinates,
    "birth_date": BirthDate,
    "datetime": Datetime,
    "number": Number,
    "category": Category,
    "text": Text,
}


def type_of(attribute: Attribute) -> AttributeType:
    return TYPES[attribute.type](attribute)
