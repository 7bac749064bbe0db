"""Work that an earlier release saved, brought up to date so that it shows what it showed."""
