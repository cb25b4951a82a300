"""The steps of `action.yml`. Nothing else imports this package."""
