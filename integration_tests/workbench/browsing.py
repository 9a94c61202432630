"""What a person does in the browser."""


def press(page, key):
    """A key that leads to another page, which is then ready for the next key."""
    with page.expect_navigation():
        page.keyboard.press(key)


def click(page, role, name):
    with page.expect_navigation():
        page.get_by_role(role, name=name).first.click()


def search(page, words):
    page.keyboard.press("/")
    page.keyboard.insert_text(words)
    press(page, "Enter")


def find(page, words):
    search(page, words)
    with page.expect_navigation():
        page.locator(".results a").first.click()


def move(page, key, group):
    record = page.get_by_role("radiogroup", name=f"Group of main:{key}", exact=True)
    record.get_by_label(group).click()
